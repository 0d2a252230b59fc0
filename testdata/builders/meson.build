project('app', 'cpp', 'cuda')
executable('app', 'kernel.cu', 'main.cpp')
