#!/usr/bin/env bash
# The .deb and the .tar.gz that cpack makes.
# shellcheck source=tests/package/harness.sh
source "$(dirname "$0")/harness.sh"

pack() { "$(dirname "$CMAKE")/cpack" --config "$build/CPackConfig.cmake" -B "$scratch/packages" >said 2>&1; }

runs_a_lesson() {
    tutor -- run symbol-fix --on simulator
    exited 0
    cmp "$CUDART" "$tree"/lib/cuda-tutor/libcudart.so.*
    cmp {"$build","$tree"}/share/cuda-tutor/page/app.wasm
}

test_the_archive_runs_where_it_is_unpacked() {
    tree=$scratch/archive
    mkdir "$tree"
    tar -xf packages/*.tar.gz --strip-components 1 -C "$tree"
    runs_a_lesson
    compgen -G "$tree/lib/cuda-tutor/libfmt.so.*" >/dev/null
}

test_the_deb_depends_on_the_libraries_that_it_leaves_out() {
    dpkg-deb -x packages/*.deb deb
    tree=$scratch/deb/usr
    runs_a_lesson
    fails compgen -G "$tree/lib/cuda-tutor/libfmt*"
    dpkg-deb -f packages/*.deb Depends >said
    for library in libdw libfmt libgl1 libglfw libmd4c libstb libtomlplusplus; do said $library; done
    fails said nvidia
    [[ $(dpkg-deb -f packages/*.deb Recommends) == *bubblewrap*openssh-client* ]]
}

test_the_notices_and_the_licences_name_each_other() {
    local doc=packages/notices
    mkdir $doc
    tar -xf packages/*.tar.gz --strip-components 4 -C $doc --wildcards '*/share/doc/cuda-tutor/*'
    diff <(grep -o -E '[a-z0-9.-]+\.txt' $doc/NOTICES.md | sort -u) <(find $doc/licences -type f -printf '%f\n' | sort)
    grep -q libcudart.so $doc/licences/nvidia-cuda.txt
}

command -v dpkg-shlibdeps >/dev/null || exit 77
if ! pack; then
    cat said
    grep -q -E 'licences were not found|page is not built' said && exit 77
    exit 1
fi
run_tests
