/* Stands in for the Windows profile runtime: only its markers at both ends of each section. */
#define AT(s) __attribute__((section(s), used))
struct record {
    unsigned long long a, b;
    void *p[4];
    unsigned n[4];
};
const char names_first AT(".lprfn$A") = 0, names_last AT(".lprfn$Z") = 0;
char counters_first AT(".lprfc$A") = 0, counters_last AT(".lprfc$Z") = 0;
struct record data_first AT(".lprfd$A") = {0}, data_last AT(".lprfd$Z") = {0};
int __llvm_profile_runtime;
