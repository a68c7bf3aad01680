/** An example plugin, which says whose logs fill a node's disk. */
@NullMarked
package com.example.podlogs;

import org.jspecify.annotations.NullMarked;
