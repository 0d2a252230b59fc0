#include <string>

extern "C" void report(int count);

int main() { report(std::stoi("10")); }
