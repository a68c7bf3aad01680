/**
 * An operator that sizes new pods as their VPAs propose, and notes on each pod which VPA has it.
 */
@NullMarked
package com.example.sizer;

import org.jspecify.annotations.NullMarked;
