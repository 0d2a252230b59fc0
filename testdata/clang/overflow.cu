// Gives its second argument to the function that its first one names, with a buffer of eight bytes.
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <unistd.h>

__global__ void kernel(char *bytes, int count) {
    memcpy(bytes, bytes + 64, count);
    printf("%d\n", count);
}

int main(int, char **words) {
    std::string function = words[1];
    char buffer[8] = "";
    size_t length = std::strlen(words[2]);
    int zeros = open("/dev/zero", O_RDONLY);
    if (function == "strcpy") std::strcpy(buffer, words[2]);
    if (function == "memcpy") std::memcpy(buffer, words[2], length + 1);
    if (function == "sprintf") std::sprintf(buffer, "%s!", words[2]);
    if (function == "snprintf") std::snprintf(buffer, length, "%s", words[2]);
    if (function == "read" && read(zeros, buffer, length) < 0) return 1;
    if (function == "fread" && std::fread(buffer, 1, length, fdopen(zeros, "r")) != length) return 1;
    std::fprintf(stdout, "%s\n", buffer);
}
