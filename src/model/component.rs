//! The parts into which NVIDIA, conda and pip split the toolkit, and the libraries that come apart from it.

pub struct Component {
    pub title: &'static str,
    /// How the names of its headers start, split by spaces.
    headers: &'static str,
    /// The same for its libraries, without `lib`.
    libraries: &'static str,
    pub supply: Supply,
}

pub enum Supply {
    /// Its package in conda-forge, and its extra of the `cuda-toolkit` wheel.
    Toolkit {
        package: &'static str,
        extra: &'static str,
    },
    /// Where to get it, after the words "install it".
    Apart(&'static str),
}

type Text = &'static str;

const fn apart(title: Text, headers: Text, libraries: Text, source: Text) -> Component {
    Component {
        title,
        headers,
        libraries,
        supply: Supply::Apart(source),
    }
}

const fn part(
    title: Text,
    headers: Text,
    libraries: Text,
    package: Text,
    extra: Text,
) -> Component {
    Component {
        title,
        headers,
        libraries,
        supply: Supply::Toolkit { package, extra },
    }
}

/// The first that fits counts.
#[rustfmt::skip]
const COMPONENTS: &[Component] = &[
    apart("cuDNN's front end", "cudnn_frontend", "", "as the wheel `nvidia-cudnn-frontend`, unless the project has it as a git submodule"),
    apart("cuDNN", "cudnn.h cudnn_version cudnn_v7 cudnn_v8 cudnn_v9 cudnn_ops cudnn_cnn cudnn_adv cudnn_backend cudnn_graph", "cudnn", "from NVIDIA's repository, as `cudnn` from conda-forge, or as the wheel `nvidia-cudnn-cu12` or `-cu13`"),
    apart("NCCL", "nccl.h nccl_device", "nccl", "from NVIDIA's repository, as `nccl` from conda-forge, or as the wheel `nvidia-nccl-cu12` or `-cu13`"),
    apart("cuSPARSELt", "cusparseLt.h", "cusparseLt", "from NVIDIA's repository, or as the wheel `nvidia-cusparselt-cu12` or `-cu13`"),
    apart("cuQuantum", "custatevec.h cutensornet.h", "custatevec cutensornet", "from NVIDIA's repository"),
    apart("cuTENSOR", "cutensor.h", "cutensor", "from NVIDIA's repository, or as the wheel `cutensor-cu12` or `-cu13`"),
    apart("NVSHMEM", "nvshmem.h", "nvshmem", "from NVIDIA's repository, or as the wheel `nvidia-nvshmem-cu12` or `-cu13`"),
    apart("TensorRT", "NvInfer NvOnnxParser.h", "nvinfer nvonnxparser", "from NVIDIA's repository, since its wheels have no headers"),
    apart("OptiX", "optix.h optix_stubs.h", "", "from NVIDIA's site, and add its include folder to the include path"),
    apart("the Video Codec SDK", "nvcuvid.h cuviddec.h nvEncodeAPI.h", "", "from NVIDIA's site, and add its Interface folder to the include path"),
    apart("ffnvcodec (FFmpeg's headers for NVENC, NVDEC and CUVID)", "ffnvcodec/", "", "from FFmpeg's repository nv-codec-headers, in the release that your FFmpeg asks for, where pkg-config finds it"),
    apart("the driver's support for video and OptiX", "", "nvoptix nvcuvid nvidia-encode nvidia-opticalflow", "with the GPU driver; a container gets it with NVIDIA_DRIVER_CAPABILITIES=all, and the Video Codec SDK has stubs for linking"),
    apart("cuDSS", "cudss.h", "cudss", "from NVIDIA's repository, or as `libcudss-dev` from conda-forge"),
    apart("nvCOMP", "nvcomp.h nvcomp/", "nvcomp", "from NVIDIA's repository, or as `libnvcomp-dev` from conda-forge"),
    apart("GDRCopy", "gdrapi.h", "gdrapi", "from NVIDIA's repository gdrcopy"),
    apart("RAPIDS (RMM, RAFT and cuVS)", "rmm/ raft/core/ cuvs/", "rmm cuvs cudf cuml cugraph", "in the release that the project names, since its headers move between releases"),
    apart("CUTLASS", "cutlass/ cute/", "", "with `git submodule update --init --recursive` if the project has it as a submodule, or else as `cutlass` from conda-forge"),
    part("cuBLAS", "cublas.h cublas_ cublasLt cublasXt", "cublas", "libcublas-dev", "cublas"),
    part("cuSPARSE", "cusparse.h cusparse_v2", "cusparse", "libcusparse-dev", "cusparse"),
    part("cuSOLVER", "cusolver", "cusolver", "libcusolver-dev", "cusolver"),
    part("cuFFT", "cufft", "cufft", "libcufft-dev", "cufft"),
    part("cuRAND", "curand", "curand", "libcurand-dev", "curand"),
    part("NPP", "npp.h nppi nppcore nppdefs npps", "npp", "libnpp-dev", "npp"),
    part("nvJPEG", "nvjpeg.h", "nvjpeg", "libnvjpeg-dev", "nvjpeg"),
    part("nvJitLink", "nvJitLink", "nvJitLink", "libnvjitlink-dev", "nvjitlink"),
    part("cuFile", "cufile.h", "cufile", "libcufile-dev", "cufile"),
    part("the base of CUDA's static libraries", "", "culibos", "cuda-culibos-static", "culibos"),
    part("NVRTC", "nvrtc.h", "nvrtc", "cuda-nvrtc-dev", "nvrtc"),
    part("the PTX compiler's library", "nvPTXCompiler.h", "nvptxcompiler", "libnvptxcompiler-dev", "nvptxcompiler"),
    part("NVVM", "nvvm.h", "nvvm", "cuda-nvvm-impl", "nvvm"),
    part("nvFatbin", "nvFatbin.h", "nvfatbin", "libnvfatbin-dev", "nvfatbin"),
    part("NVTX", "nvtx3/ nvToolsExt", "nvToolsExt", "cuda-nvtx-dev", "nvtx"),
    part("NVML", "nvml.h", "nvidia-ml", "cuda-nvml-dev", "nvml"),
    part("CUPTI", "cupti", "cupti nvperf", "cuda-cupti-dev", "cupti"),
    part("the profiler's interface", "cuda_profiler_api.h cudaProfiler.h", "", "cuda-profiler-api", "profiler"),
    part("CCCL (Thrust, CUB and libcu++)", "thrust/ cub/ cuda/std/ cuda/atomic cuda/barrier cuda/pipeline cuda/functional cuda/memory_resource cuda/stream_ref cuda/semaphore cuda/cmath nv/target", "", "cuda-cccl", "cccl"),
    part("the stub of the driver's library", "", "cuda.", "cuda-driver-dev", ""),
    part("nvcc", "crt/host_ crt/common_ crt/device_ crt/math_ fatbinary_section.h", "", "cuda-nvcc", "nvcc"),
    part("the static CUDA libraries", "", "cudart_static cudadevrt", "cuda-cudart-static", "cudart"),
    part("the CUDA runtime", "cuda.h cuda_runtime cuda_fp16. cuda_bf16. cuda_gl_interop.h cuComplex.h driver_types.h vector_types.h device_launch_parameters.h device_functions.h cooperative_groups.h host_defines.h builtin_types.h library_types.h vector_functions.h math_constants.h cuda_occupancy.h cuda_device_runtime_api.h cuda_egl_interop.h cudaGL.h cudaEGL.h cudaTypedefs.h mma.h cuda_pipeline device_types.h host_config.h texture_types.h channel_descriptor.h sm_20_ sm_30_ sm_32_ sm_35_ sm_60_ sm_61_", "cudart", "cuda-cudart-dev", "cudart"),
];

fn starts_one_of(starts: &str, name: &str) -> bool {
    let mut starts = starts.split_whitespace();
    starts.any(|start| name.starts_with(start))
}

impl Component {
    pub fn of_header(name: &str) -> Option<&'static Self> {
        let mut all = COMPONENTS.iter();
        all.find(|part| starts_one_of(part.headers, name))
    }

    /// By the name that follows `-l`. In the table, a dot ends a name.
    pub fn of_library(name: &str) -> Option<&'static Self> {
        let mut all = COMPONENTS.iter();
        all.find(|part| starts_one_of(part.libraries, &format!("{name}.")))
    }

    /// By one of the words of its title, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        COMPONENTS.iter().find(|part| {
            let mut words = part.title.split([' ', '(', ')', ',']);
            words.any(|word| word.eq_ignore_ascii_case(name))
        })
    }
}
