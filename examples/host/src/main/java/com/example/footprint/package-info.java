/** An example host, with its own Guice injector, which says what each namespace takes up. */
@NullMarked
package com.example.footprint;

import org.jspecify.annotations.NullMarked;
