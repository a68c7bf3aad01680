/** A plugin that is one report. */
@NullMarked
package com.example.podbytes;

import org.jspecify.annotations.NullMarked;
