/* libflipdrop: batch rules engines for Othello and the block-removal puzzle.
 *
 * Conventions that hold for every call:
 *  - A batch is plain arrays of `count` elements with no special alignment.
 *    Nothing outside them is touched, and they may be NULL when `count` is 0.
 *  - The return value says whether the call ran. A bad record is not an error:
 *    it gets a status of its own, and the rest of the batch goes on.
 *  - Results are the same on every backend and for any number of threads.
 *  - The library has no mutable globals, and never prints or exits.
 *  - Structs never grow. Their `reserved` bytes are written as 0 and ignored.
 */
#ifndef FLIPDROP_H
#define FLIPDROP_H

#include "flipdrop/blocks.h"
#include "flipdrop/engine.h"
#include "flipdrop/formats.h"
#include "flipdrop/othello.h"

#endif
