/** The smallest plugin: one report. */
@NullMarked
package com.example.teams;

import org.jspecify.annotations.NullMarked;
