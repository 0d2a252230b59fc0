#include <torch/extension.h>

#include <map>
#include <optional>

__host__ __device__ float scaled(float value, float factor) { return value * factor + 1; }

__global__ void scale_all(float *values, float factor) { values[threadIdx.x] = scaled(values[threadIdx.x], factor); }

torch::Tensor scale(torch::Tensor values, std::map<std::string, float> factors, std::optional<std::string> name) {
    auto result = values.clone();
    float *data = result.data_ptr<float>(), factor = factors.at(name.value_or("usual"));
    if (result.is_cuda()) {
        scale_all<<<1, result.numel()>>>(data, factor);
    } else {
        std::transform(data, data + result.numel(), data, [&](float value) { return scaled(value, factor); });
    }
    return result;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("scale", &scale); }
