# As NCCL's, it names the compiler and does not show its commands.
app: kernel.o main.o
	@$(CXX) $^ -o $@ -L$(dir $(shell command -v nvcc))../lib64 -lcudart_static
kernel.o: kernel.cu
	@nvcc -ccbin $(CXX) -c $<
