// Options: -std=c++11
#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <thread>
#include <unordered_set>
#include <vector>

__global__ void scale(float *x) { x[threadIdx.x] *= 2; }

int main() {
    std::vector<int> row{3, 1, 2};
    std::sort(row.begin(), row.end());
    auto names = std::make_shared<std::map<int, std::string>>();
    std::function<void()> fill = [&] { for (int number : row) (*names)[number] = std::to_string(number * 14); };
    std::thread(fill).join();
    std::mt19937 source(1);
    std::cout << names->at(3) << std::unordered_set<int>(row.begin(), row.end()).size() << source()
              << std::chrono::milliseconds(std::chrono::seconds(2)).count();
}
