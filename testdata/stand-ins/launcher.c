/* cuda-hdrfix takes a script for a wrapper, so the stand-in for nvcc starts as a program. */
#include <stdlib.h>
#include <unistd.h>

/* An nvcc that has this name in it is known to read the variable. */
const char variable[] = "NVCC_CCBIN";

int main(int count, char **words) {
    char *command[64] = {"sh", SCRIPT};
    for (int index = 1; index < count && index < 62; index++) command[index + 1] = words[index];
    setenv("NVCC", words[0], 1);
    return execv("/bin/sh", command);
}
