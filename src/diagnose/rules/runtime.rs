//! The CUDA runtime library and the driver.

use super::{Clues, Pattern, Rule, evidence, fortran, grouped, listed};
use crate::model::{Advice, Finding};

/// Functions that libcudart has long had. They are named in full because projects give their own
/// functions names such as `cudaInit`.
const BASIC_API: Pattern = concat!(
    "{undefined}(cuda(?:Register(?:FatBinary(?:End)?|Function|Var|ManagedVar|Texture)",
    "|UnregisterFatBinary|InitModule|GetKernel|(?:Push|Pop)CallConfiguration|ConfigureCall",
    "|SetupArgument|Launch(?:Kernel)?|Malloc(?:Host|Pitch|Array|3D|3DArray)?|Free(?:Host|Array)?",
    "|Host(?:Alloc|Register|Unregister|GetDevicePointer)|MemGetInfo|PeekAtLastError",
    "|Mem(?:cpy|set)(?:2D|3D)?(?:Peer|(?:To|From)(?:Symbol|Array))?(?:Async)?",
    "|Get(?:LastError|ErrorString|SymbolAddress)|[GS]etDevice(?:Count|Flags|Properties)?",
    "|Device(?:Synchronize|Reset|[GS]etLimit|SetCacheConfig|CanAccessPeer|EnablePeerAccess)",
    "|Thread(?:Synchronize|Exit)|Stream(?:Create|Destroy|Synchronize|WaitEvent|Query)",
    "|Event(?:Create(?:WithFlags)?|Destroy|Record|Query|Synchronize|ElapsedTime)|ChooseDevice",
    "|(?:Runtime|Driver)GetVersion|Func(?:GetAttributes|SetCacheConfig)|PointerGetAttributes",
    "|CreateChannelDesc|(?:Bind|Unbind)Texture(?:2D|ToArray)?|Profiler(?:Start|Stop)",
    r"|Graphics(?:Map|Unmap)Resources|Ipc(?:Get|Open|Close)MemHandle))(?:_v\d|_ptds|_ptsz)*\b",
);

/// Functions that later releases added.
const LATER_API: Pattern = concat!(
    "{undefined}(cuda(?:Malloc(?:Managed|Async|FromPoolAsync)|FreeAsync|GetErrorName",
    r"|Mem(?:Advise|PrefetchAsync|RangeGetAttributes?|Pool[A-Z]\w+)|FuncSetAttribute",
    "|Stream(?:CreateWith(?:Priority|Flags)|GetPriority|GetFlags|AttachMemAsync|AddCallback)",
    r"|Stream(?:(?:Begin|End)Capture|IsCapturing|GetCaptureInfo)|OccupancyMax\w+",
    "|DeviceGet(?:Attribute|StreamPriorityRange|P2PAttribute|DefaultMemPool)",
    r"|Launch(?:CooperativeKernel|HostFunc|KernelExC)|GetDriverEntryPoint\w*",
    r"|Graph(?:Create|Destroy|Launch|Upload|Instantiate\w*|Exec\w+|Add\w+Node)",
    r"|(?:Create|Destroy)(?:Texture|Surface)Object))(?:_v\d|_ptds|_ptsz)*\b",
);

/// The library that needs a CUDA function, in GNU ld's words and in lld's.
const NEEDED_BY_LIBRARY: Pattern = r"(lib[\w+-]+\.so)[.\d]*: {undefined}cuda|referenced by [^\x20]*?(lib[\w+-]+\.so)|(libcudafor\w*\.a)\(";
const NOT_FOUND: Pattern = r"(libcudart\.so[.\d]*)(?:, needed by [^,]*, not found|: cannot open shared object)|(?:cannot find -l|unable to find library -l|library not found: )(cudart\w*)";

/// nvcc adds libcudart by itself; a host compiler does not, and GNU ld drops a library that
/// stands before the objects that need it.
pub const MISSING_CUDA_RUNTIME: Rule = Rule {
    id: "missing-cuda-runtime",
    title: "the CUDA runtime library is not linked or not found",
    patterns: &[BASIC_API, LATER_API, NOT_FOUND],
    yields_to: &[
        &fortran::WRONG_LINKER,
        &fortran::MISSING_CUDA_FLAG,
        &OLD_CUDA_RUNTIME,
    ],
    judge: |clues| Vec::from_iter(not_found(clues).or_else(|| not_linked(clues))),
    examine: Some(|_, checked| MISSING_CUDA_RUNTIME.for_need("link-names", checked)),
    #[cfg(test)]
    must_match: &[
        (
            "a.cuh:52: undefined reference to `cudaFree'\na.cuh:60: undefined reference to `cudaMallocManaged'",
            "cudaFree, cudaMallocManaged",
        ),
        (
            "/usr/bin/ld: ./liba.so: undefined reference to `__cudaPopCallConfiguration@libcudart.so.12'",
            "cudaPopCallConfiguration",
        ),
        (
            "a.o:a.cudafe1.cpp:function main: error: undefined reference to '__cudaRegisterFatBinary'",
            "-lcudart",
        ),
        (
            "mold: error: undefined symbol: __cudaPushCallConfiguration",
            "-lcudart",
        ),
        (
            "main.c:(.text+0x9): undefined reference to `cudaMallocManaged'",
            "likely",
        ),
        (
            "/usr/bin/ld: warning: libcudart.so.12, needed by ./liba.so, not found (try using -rpath or -rpath-link)",
            "libcudart.so.12",
        ),
        (
            "./app: error while loading shared libraries: libcudart.so.13: cannot open shared object file",
            "LD_LIBRARY_PATH",
        ),
        (
            "a.o: undefined reference to `cudaMemcpyAsync_ptsz'",
            "defines cudaMemcpyAsync,",
        ),
        (
            "mold: fatal: library not found: cudart",
            "libcudart is needed",
        ),
        (
            "/usr/bin/ld: cannot find -lcudart: No such file or directory",
            "-L",
        ),
    ],
    #[cfg(test)]
    must_not_match: &[
        "main.o: undefined reference to `cudaInitSolver'",
        "main.o: undefined reference to `cudaMallocWrapper(int)'",
        "main.o: undefined reference to `barracuda_free'",
        "main.o: undefined reference to `cv::cuda::GpuMat::release()'",
    ],
};

fn link_runtime() -> Advice {
    Advice::run(
        "link with nvcc, or put these after the objects, with the toolkit's library folder",
        "-L\"$CUDA_HOME/lib64\" -lcudart",
    )
}

fn not_linked(clues: &Clues) -> Option<Finding> {
    let hits = || clues.hits(BASIC_API).iter().chain(clues.hits(LATER_API));
    let cause = format!(
        "libcudart defines {}, and is missing from the link line or stands before the objects.",
        listed(hits().map(|hit| hit.group(1)))
    );
    let fixes = vec![
        link_runtime(),
        Advice::say(
            "in CMake: find_package(CUDAToolkit) and target_link_libraries(TARGET \
             PRIVATE CUDA::cudart)",
        ),
    ];
    MISSING_CUDA_RUNTIME.finding(clues.has(BASIC_API), evidence(hits()), cause, fixes)
}

fn not_found(clues: &Clues) -> Option<Finding> {
    let hits = clues.hits(NOT_FOUND);
    let names = listed(hits.iter().map(|hit| {
        if hit.group(1).is_empty() {
            format!("lib{}", hit.group(2))
        } else {
            hit.group(1).to_owned()
        }
    }));
    let mut fixes = vec![link_runtime()];
    if hits.iter().any(|hit| !hit.group(1).is_empty()) {
        let command =
            "export LD_LIBRARY_PATH=\"$CUDA_HOME/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"";
        fixes.insert(
            0,
            Advice::run(
                "let the linker and the loader find it, in a toolkit of that major release",
                command,
            ),
        );
    }
    MISSING_CUDA_RUNTIME.finding(
        true,
        evidence(hits),
        format!("{names} is needed, but is in no folder that was searched."),
        fixes,
    )
}

/// If libcudart were absent, the basic functions would be missing too.
pub const OLD_CUDA_RUNTIME: Rule = Rule {
    id: "old-cuda-runtime",
    title: "the CUDA runtime that was linked is too old",
    patterns: &[BASIC_API, LATER_API, NEEDED_BY_LIBRARY, NOT_FOUND],
    yields_to: &[&fortran::WRONG_LINKER, &fortran::MISSING_CUDA_FLAG],
    judge: |clues| Vec::from_iter(too_old(clues)),
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "/opt/pgi/lib/libcudafor.so: undefined reference to `cudaMallocManaged'\n/opt/pgi/lib/libcudafor.so: undefined reference to `cudaStreamCreateWithPriority'",
            "libcudafor.so needs cudaMallocManaged, cudaStreamCreateWithPriority",
        ),
        (
            "ld.lld: error: undefined reference: cudaMallocAsync\n>>> referenced by ./libpool.so (disallowed by --no-allow-shlib-undefined)",
            "libpool.so needs",
        ),
    ],
    #[cfg(test)]
    must_not_match: &["/usr/lib/libgraph.so: undefined reference to `cudaGraphColoring'"],
};

fn too_old(clues: &Clues) -> Option<Finding> {
    if clues.has(BASIC_API) || clues.has(NOT_FOUND) || !clues.has(NEEDED_BY_LIBRARY) {
        return None;
    }
    let hits = clues.hits(LATER_API);
    let libraries = listed(
        clues
            .hits(NEEDED_BY_LIBRARY)
            .iter()
            .flat_map(|hit| [1, 2, 3].map(|group| hit.group(group))),
    );
    let cause = format!(
        "{libraries} needs {}. Only later additions to the runtime are missing, \
         so an older libcudart was found first.",
        listed(hits.iter().map(|hit| hit.group(1)))
    );
    let mut fixes = vec![Advice::run(
        "add these to the link line to see which libcudart is taken, then drop \
         its -L or put the newer one first",
        "-v -Wl,-t",
    )];
    if libraries.contains("cudafor") {
        fixes.push(Advice::run(
            "an MPI wrapper can bring it in; MPI must be built for the same Fortran compiler",
            "mpif90 -show",
        ));
    }
    OLD_CUDA_RUNTIME.finding(false, evidence(hits), cause, fixes)
}

const DRIVER_REJECTS_PTX: Pattern = r"application ptx input, line \d+; \w+ ?: Unsupported \.version ([\d.]+); current version is ([\d.]*\d)";
const DRIVER_REJECTS_RUNTIME: Pattern = r"driver version is insufficient for CUDA runtime version|(PTX was compiled with an unsupported toolchain)";

/// "application ptx input" is what the ptxas inside the driver calls the code that it is handed.
pub const DRIVER_TOO_OLD: Rule = Rule {
    id: "driver-too-old",
    title: "the GPU driver is older than the toolkit",
    patterns: &[DRIVER_REJECTS_PTX, DRIVER_REJECTS_RUNTIME],
    yields_to: &[],
    judge: driver_too_old,
    examine: None,
    #[cfg(test)]
    must_match: &[
        (
            "ptxas application ptx input, line 9; fatal   : Unsupported .version 8.7; current version is '8.2'",
            "PTX 8.7, but the driver knows only 8.2",
        ),
        (
            "CUDA error: CUDA driver version is insufficient for CUDA runtime version",
            "or no driver is loaded",
        ),
        (
            "CUDA error: the provided PTX was compiled with an unsupported toolchain.",
            "than the driver supports.",
        ),
    ],
    #[cfg(test)]
    must_not_match: &["a.s:1: Error: Unsupported .version directive"],
};

fn driver_too_old(clues: &Clues) -> Vec<Finding> {
    let fixes = || {
        vec![
            Advice::run(
                "upgrade the driver, or use a toolkit no newer than the CUDA version shown by",
                "nvidia-smi",
            ),
            Advice::run(
                "within one major release, compiling for the GPU itself spares the driver the PTX",
                "nvcc -arch=native ...",
            ),
        ]
    };
    let finding = |((written, known), hits): (_, Vec<_>)| {
        let cause = format!(
            "the code is PTX {written}, but the driver knows only {known}. These are \
             versions of PTX, not of CUDA, and the toolkit is sound."
        );
        DRIVER_TOO_OLD.finding(true, evidence(hits), cause, fixes())
    };
    let findings: Vec<Finding> = grouped(clues.hits(DRIVER_REJECTS_PTX), |hit| {
        (hit.group(1), hit.group(2))
    })
    .into_iter()
    .filter_map(finding)
    .collect();
    if !findings.is_empty() {
        return findings;
    }
    let hits = clues.hits(DRIVER_REJECTS_RUNTIME);
    // Only a loaded driver reads PTX, but the runtime calls a missing one "insufficient" too.
    let is_loaded = hits.iter().any(|hit| !hit.group(1).is_empty());
    let otherwise = if is_loaded {
        ""
    } else {
        ", or no driver is loaded"
    };
    let cause =
        format!("the program was built with a newer CUDA than the driver supports{otherwise}.");
    Vec::from_iter(DRIVER_TOO_OLD.finding(is_loaded, evidence(hits), cause, fixes()))
}
