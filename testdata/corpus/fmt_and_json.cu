// Options: -std=c++17 -I$LIBS/include
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <nlohmann/json.hpp>

int main() { fmt::print("{:04} {}", 42, nlohmann::json::parse("[1, {\"a\": 2.5}]")[1]["a"].get<double>()); }
