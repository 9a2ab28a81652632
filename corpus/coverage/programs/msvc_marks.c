/* Stands in for MSVC's build of the Windows profile runtime, which also merges sections. */
#include "pe_marks.c"

#pragma comment(linker, "/merge:.lprfd=.data /merge:.lprfb=.data")
char bitmap_first AT(".lprfb$A") = 0, bitmap_last AT(".lprfb$Z") = 0;
long long other_variables[] = {1, 2, 3};
