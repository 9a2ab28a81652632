/* Tells the engine what an input did outside this process, so that it seeks more of that too. */
#ifndef FUZZ_FEEDBACK_H
#define FUZZ_FEEDBACK_H

#include <stddef.h>
#include <stdint.h>

/* As if a branch with that number had been taken so many times. Any number will do. */
void feed_back(size_t branch, uint8_t times);

#endif
