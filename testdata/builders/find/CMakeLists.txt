cmake_minimum_required(VERSION 3.18)
project(app C CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(app ../kernel.cu ../main.cpp)
