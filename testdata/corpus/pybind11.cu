// Options: -std=c++17 -I$LIBS/include -I$LIBS/include/python3.12 -c
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

struct Grid { std::vector<float> cells; };

PYBIND11_MODULE(grid, module) { pybind11::class_<Grid>(module, "Grid").def(pybind11::init<>()).def_readwrite("cells", &Grid::cells); }
