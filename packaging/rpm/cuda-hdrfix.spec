# packaging/build defines tool_version and staged, a folder with the package's files.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none

Name: cuda-hdrfix
Version: %{tool_version}
Release: 1
Summary: Keep nvcc compiling on a newer glibc
License: (MIT OR Apache-2.0) AND LGPL-2.1-or-later
AutoReqProv: no

%description
Patches CUDA's math headers, reversibly, where their exception specifications
disagree with glibc's, and does so again after each upgrade of either.

%install
mkdir -p "%{buildroot}"
cp -a "%{staged}/." "%{buildroot}"

%posttrans
/usr/lib/cuda-hdrfix/hook apply || :

%transfiletriggerin -- /usr/local/cuda /opt/cuda /opt/nvidia/hpc_sdk /usr/lib/cuda /usr/include/bits /usr/lib/gcc /usr/lib64/gcc
# rpm writes the names of the files to this script, and minds if they go unread.
while read -r _; do :; done
/usr/lib/cuda-hdrfix/hook apply || :

%transfiletriggerpostun -- /usr/lib/gcc /usr/lib64/gcc
/usr/lib/cuda-hdrfix/hook apply || :

%preun
# The argument counts the versions that will remain, so an upgrade has 1.
[ "$1" != 0 ] || /usr/lib/cuda-hdrfix/hook revert || :

%files
/usr/bin/cuda-hdrfix
/usr/lib/cuda-hdrfix
%dir /etc/cuda-hdrfix
/usr/share/bash-completion/completions/cuda-hdrfix
/usr/share/fish/vendor_completions.d/cuda-hdrfix.fish
/usr/share/zsh/site-functions/_cuda-hdrfix
/usr/share/man/man1/cuda-hdrfix*.1.gz
%license /usr/share/licenses/cuda-hdrfix
