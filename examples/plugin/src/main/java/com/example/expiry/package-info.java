/** A plugin that adds a rule to {@code storage waste}. */
@NullMarked
package com.example.expiry;

import org.jspecify.annotations.NullMarked;
