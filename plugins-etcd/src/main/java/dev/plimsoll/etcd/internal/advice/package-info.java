/** When compacting, defragmenting or disarming would help. Not public API. */
@NullMarked
package dev.plimsoll.etcd.internal.advice;

import org.jspecify.annotations.NullMarked;
