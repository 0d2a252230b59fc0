//! Which release of CUDA added or removed a name or a header.

use super::{Clues, Hit, Pattern};
use crate::model::Release;

/// Of CUB, Thrust or libcu++, from nvcc's front end, gcc and clang.
pub const NOT_IN_NAMESPACE: Pattern = concat!(
    r"namespace (cub|thrust|cuda)(?:::\w+)? has no member (?:class )?(\w+)",
    r"|error: (?:no (?:member|template|type) named )?(\w+) (?:is not a member of|in namespace) (cub|thrust|cuda)(?:::\w+)?\b",
);

/// A line for each: the name, then `+RELEASE`, `-RELEASE` or both.
const MEASURED: &str = include_str!("history.txt");

/// By how they start, the names that are older than the headers that `regenerate` can get.
const ADDED_EARLIER: [(&str, Release); 8] = [
    (
        "cudaGraph_t cudaGraphExec_t cudaStreamBeginCapture cudaLaunchHostFunc",
        Release::new(10, 0),
    ),
    (
        "cudaStreamCaptureMode cudaStreamGetCaptureInfo cublasLt.h cusparseSpMatDescr_t cusparseDnMatDescr_t",
        Release::new(10, 1),
    ),
    (
        "CUBLAS_COMPUTE_32F CUBLAS_COMPUTE_16F CUBLAS_TF32 cublasComputeType_t CUDA_R_16BF cuda_bf16.h \
         cooperative_groups/ cvta_generic_to_ cvta_shared_to_ cvta_global_to_",
        Release::new(11, 0),
    ),
    (
        "cudaHostRegisterReadOnly cudaEventWaitDefault cudaEventRecordWithFlags cudaGraphUpload cuda/pipeline",
        Release::new(11, 1),
    ),
    (
        "cudaMallocAsync cudaFreeAsync cudaMemPool cudaDeviceGetDefaultMemPool cuMemAllocAsync cuMemFreeAsync",
        Release::new(11, 2),
    ),
    (
        "cudaGetDriverEntryPoint cuGetProcAddress cudaUserObject cudaTypedefs.h",
        Release::new(11, 3),
    ),
    ("cudaGraphInstantiateWithFlags", Release::new(11, 4)),
    (
        "cublasGetStatusString cublasGetStatusName",
        Release::new(11, 5),
    ),
];
const REMOVED_EARLIER: [(&str, Release); 4] = [
    ("math_functions.hpp", Release::new(9, 1)),
    ("dynlink_nvcuvid.h dynlink_cuviddec.h", Release::new(10, 0)),
    (
        "CUFFT_COMPATIBILITY_ cufftSetCompatibilityMode",
        Release::new(10, 0),
    ),
    (
        "cusparseHybMat_t cusparseSolveAnalysisInfo_t",
        Release::new(11, 0),
    ),
];
/// What the library of CUDA 10.2 exports, and that of 11.0 does not. Each comes after `cusparse` and a letter for its type.
const OLD_CUSPARSE: &str = "csrmv csrmv_mp csrmm csrmm2 csr2csc csrgeam csrgeamNnz csrgemm csrgemmNnz csric0 csrilu0 \
    csrsv_analysis csrsv_solve csrsm_analysis csrsm_solve doti dotci gtsv gtsv_nopivot gtsvStridedBatch \
    hybmv hybsv_analysis hybsv_solve csr2hyb csc2hyb dense2hyb hyb2csr hyb2csc hyb2dense";

fn removed_earlier(name: &str) -> Option<Release> {
    let function = name.strip_prefix("cusparse").and_then(|rest| rest.get(1..));
    match OLD_CUSPARSE.split(' ').any(|old| function == Some(old)) {
        true => Some(Release::new(11, 0)),
        false => looked_up(&REMOVED_EARLIER, name),
    }
}

/// The value of the first row whose name starts `name`. A row may have several, split by spaces.
pub fn looked_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let is_listed = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    table
        .iter()
        .find(|(starts, _)| is_listed(starts))
        .map(|(_, value)| *value)
}

/// What a hit of `NOT_IN_NAMESPACE` misses, as in `cub::DeviceFor`.
pub fn qualified_name(hit: &Hit) -> String {
    match hit.group(1) {
        "" => format!("{}::{}", hit.group(4), hit.group(3)),
        namespace => format!("{namespace}::{}", hit.group(2)),
    }
}

fn measured(name: &str, sign: char) -> Option<Release> {
    let mut lines = MEASURED.lines();
    let changes = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
    let mut changes = changes.split(' ');
    Release::parse(changes.find_map(|change| change.strip_prefix(sign))?)
}

/// A name is also unknown where its header is not included, so each of these gives nothing if the
/// log shows a release that has `name`. It comes without its leading underscores.
impl Clues {
    pub fn release_that_added(&self, name: &str) -> Option<Release> {
        let added = measured(name, '+').or_else(|| looked_up(&ADDED_EARLIER, name))?;
        let is_too_old = match self.release() {
            Some(own) => own < added,
            None => measured(name, '-').is_none(),
        };
        is_too_old.then_some(added)
    }

    pub fn release_that_removed(&self, name: &str) -> Option<Release> {
        let removed = measured(name, '-').or_else(|| removed_earlier(name))?;
        self.release()
            .is_none_or(|own| own >= removed)
            .then_some(removed)
    }
}
