// Options: -std=c++17
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

int on_device(thrust::device_vector<int> &row) { return thrust::reduce(row.begin(), row.end()); }

int main() {
    thrust::host_vector<int> row(10);
    thrust::sequence(row.begin(), row.end());
    std::printf("%d", thrust::reduce(row.begin(), row.end()));
}
