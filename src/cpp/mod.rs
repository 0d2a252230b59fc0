//! From C++ headers to function declarations. It knows nothing of CUDA.

pub mod declarations;
pub mod preprocess;
