/* ci/mutants compiles all its mutants into one copy of the sources, with this header in front of
 * each file. $PROFCHECK_MUTANT says which of them is switched on. */
#ifndef REGRESS_MUTANTS_SWITCH_H
#define REGRESS_MUTANTS_SWITCH_H

/* Gives `changed` for the mutant that is switched on, and notes whether the two differ. */
_Bool mutant_choice(int number, _Bool sound, _Bool changed);

#define MUTATED_COMPARISON(number, left, sound, changed, right)   \
    __extension__({                                               \
        __auto_type left_##number = ((void)0, left);              \
        __auto_type right_##number = ((void)0, right);            \
        mutant_choice(number, left_##number sound right_##number, \
                      left_##number changed right_##number);      \
    })

#define MUTATED_CHECK(number, condition) mutant_choice(number, condition, 0)

#endif
