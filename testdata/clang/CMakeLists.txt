cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(app CUDA)

add_executable(app main.cu)
set_target_properties(app PROPERTIES CUDA_STANDARD 17)
