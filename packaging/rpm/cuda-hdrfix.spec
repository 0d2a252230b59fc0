# Builds from source. Put the crate from a release, or from `packaging/build crate`, in SOURCES.
# packaging/build instead defines staged, a folder with the static binary and the other files.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none

Name: cuda-hdrfix
Version: 0.1.0
Release: 1
Summary: Keep nvcc compiling on a newer glibc and gcc
# For the scripts that some fixes put before nvcc's front end.
Requires: binutils, gawk, grep, sed
%if %{defined staged}
License: %{staged_license}
AutoReqProv: no
%else
License: (MIT OR Apache-2.0) AND MIT AND Apache-2.0 AND Apache-2.0 WITH LLVM-exception AND Zlib AND Unicode-3.0 AND Unicode-DFS-2016
Source0: %{name}-%{version}.crate
BuildRequires: cargo >= 1.90, gcc
%endif

%description
Patches CUDA's math headers, reversibly, where their exception specifications
disagree with glibc's, and does so again after each upgrade of either.

%if %{defined staged}
%install
mkdir -p "%{buildroot}"
cp -a "%{staged}/." "%{buildroot}"
%else
%prep
%autosetup
cargo fetch --locked

%build
cargo build --frozen --release

%install
packaging/stage "%{buildroot}" "${CARGO_TARGET_DIR:-target}/release/cuda-hdrfix"
packaging/licences/collect "%{buildroot}/usr/share/licenses/%{name}"

%check
"%{buildroot}/usr/bin/cuda-hdrfix" apply --dry-run --root testdata/demo >/dev/null
%endif

%posttrans
/usr/lib/cuda-hdrfix/hook apply || :

%transfiletriggerin -- /usr/local/cuda /opt/cuda /opt/nvidia/hpc_sdk /usr/lib/cuda /usr/include/crt /usr/bin/nvcc.profile /usr/include/bits /usr/lib/gcc /usr/lib64/gcc /usr/lib/clang /usr/lib64/clang
# rpm writes the names of the files to this script, and minds if they go unread.
while read -r _; do :; done
/usr/lib/cuda-hdrfix/hook apply || :

%transfiletriggerpostun -- /usr/lib/gcc /usr/lib64/gcc
/usr/lib/cuda-hdrfix/hook apply || :

%preun
# The argument counts the versions that will remain, so an upgrade has 1.
[ "$1" != 0 ] || /usr/lib/cuda-hdrfix/hook remove || :

%files
/usr/bin/cuda-hdrfix
/usr/lib/cuda-hdrfix
%dir /etc/cuda-hdrfix
/usr/share/bash-completion/completions/cuda-hdrfix
/usr/share/fish/vendor_completions.d/cuda-hdrfix.fish
/usr/share/zsh/site-functions/_cuda-hdrfix
/usr/share/man/man1/cuda-hdrfix*.1.gz
%license /usr/share/licenses/cuda-hdrfix
