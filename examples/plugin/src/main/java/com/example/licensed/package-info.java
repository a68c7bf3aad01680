/** A rule for forecasts. */
@NullMarked
package com.example.licensed;

import org.jspecify.annotations.NullMarked;
