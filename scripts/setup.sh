# shellcheck shell=bash
# What .ci/run and the scripts here share. All of it prints to stderr, so that stdout is the app's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
oldest_cuda=12
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { printf '%s\n' "$@" >&2; }
die() {
    say "$@"
    exit 1
}
have() { command -v "$1" >/dev/null; }

# lines_in GROUP...
lines_in() {
    local line wanted=false
    while read -r line; do
        case $line in
            '' | '#'*) ;;
            '['*) if [[ " $* " == *" ${line//[][]/} "* ]]; then wanted=true; else wanted=false; fi ;;
            *) if $wanted; then printf '%s\n' "$line"; fi ;;
        esac
    done <"$root/scripts/packages.txt"
}

as_root() { if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi >&2 </dev/null; }

apt_install() {
    # One broken source among many makes the update fail, and the install may work all the same.
    as_root apt-get update || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# without_services "SERVICE..." COMMAND...: Debian starts and enables a server as it installs it, unless told not to.
without_services() (
    local service policy=${TUTOR_POLICY_RC_D:-/usr/sbin/policy-rc.d} status=0
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f "$policy"' EXIT
        # shellcheck disable=SC2016
        as_root bash -c 'printf "#!/bin/sh\nexit 101\n" >"$0" && chmod 755 "$0"' "$policy" || exit
    fi
    "${@:2}" || status=$?
    for service in $1; do
        if have systemctl; then
            as_root systemctl disable "$service" || say "Could not disable $service."
        elif [[ $service == *.service ]]; then
            as_root update-rc.d "${service%.service}" disable || say "Could not disable $service."
        fi
    done
    exit $status
)

# install_packages GROUP...
install_packages() {
    local lines wanted line package its_services installed missing=() services='' install=(apt_install)
    require_recent_system
    mapfile -t lines < <(lines_in "$@")
    wanted=("${lines[@]%% *}")
    if ! have dpkg-query || ! have apt-get; then
        say "This is not Debian or Ubuntu. If the build fails, install what they call: ${wanted[*]}"
        return
    fi
    installed=$(dpkg-query -W -f '${db:Status-Status}:${Package}\n' "${wanted[@]}" 2>/dev/null) || true
    for line in "${lines[@]}"; do
        read -r package its_services <<<"$line"
        [[ $'\n'$installed$'\n' != *$'\n'"installed:$package"$'\n'* ]] || continue
        missing+=("$package")
        services+=${its_services:+ $its_services}
    done
    ((${#missing[@]} > 0)) || return 0
    if [[ $(id -u) == 0 ]]; then
        say "Installing missing packages: ${missing[*]}"
    else
        have sudo || die "Packages are missing and there is no sudo. As root, run:" "  apt-get install ${missing[*]}"
        say "Using sudo to install missing packages with apt-get: ${missing[*]}"
    fi
    [[ -z $services ]] || install=(without_services "$services" apt_install)
    "${install[@]}" "${missing[@]}" || die "Could not install: ${missing[*]}"
}

# Prints the path of the first nvcc that is new enough.
find_nvcc() {
    local candidate
    for candidate in "$(command -v nvcc)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "${TUTOR_SYSTEM_CUDA:-/usr/local/cuda}/bin/nvcc" \
        "$root/.toolkit/bin/nvcc" "$root/.toolkit/.pixi/envs/default/bin/nvcc"; do
        [[ -x $candidate && $("$candidate" --version) =~ release\ ([0-9]+) ]] || continue
        if ((BASH_REMATCH[1] >= oldest_cuda)); then
            printf '%s\n' "$candidate"
            return
        fi
        say "Passing over $candidate: CUDA ${BASH_REMATCH[1]} is older than $oldest_cuda."
    done
    return 1
}

# The major version that apt would install of a package; nothing if it has none.
apt_offers() {
    have apt-cache && apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9][0-9]*\).*/\2/p'
}

# Older releases lack libraries, or C++20, and would fail only minutes into the build.
require_recent_system() {
    local release=${TUTOR_OS_RELEASE:-/etc/os-release} system
    [[ -r $release ]] || return 0
    # shellcheck disable=SC1090
    system=$(. "$release" && printf '%s %s' "${ID:-}" "${VERSION_ID:-}")
    case $system in
        'ubuntu 1'[0-9].* | 'ubuntu 2'[0-3].* | 'debian '[0-9] | 'debian 1'[01])
            die "CUDA Tutor cannot be built on ${system^}: it needs Ubuntu 24.04, Debian 12 or newer."
            ;;
    esac
}

install_nvcc() {
    local manager packages=(cuda-nvcc cuda-cudart-dev cuda-driver-dev)
    if ! have micromamba && ! have mamba && ! have conda && ! have pixi; then
        if (($(apt_offers nvidia-cuda-toolkit) + 0 >= oldest_cuda)); then
            say "There is no nvcc, so apt-get will install nvidia-cuda-toolkit."
            apt_install nvidia-cuda-toolkit
            return
        elif [[ -n $(apt_offers micromamba) ]]; then
            apt_install micromamba || return
        fi
    fi
    for manager in micromamba mamba conda pixi; do
        have "$manager" || continue
        say "There is no nvcc, so $manager will install conda-forge's in $root/.toolkit"
        if [[ $manager == pixi ]]; then
            [[ -f $root/.toolkit/pixi.toml ]] || pixi init --channel conda-forge "$root/.toolkit"
            pixi add --manifest-path "$root/.toolkit/pixi.toml" "${packages[@]}"
        else
            "$manager" create --yes --prefix "$root/.toolkit" --override-channels --channel conda-forge "${packages[@]}"
        fi
        return
    done
    die "Building needs nvcc $oldest_cuda or newer, but no GPU. If NVIDIA's CUDA toolkit is installed, set CUDA_HOME" \
        "to the folder that holds bin/nvcc. Otherwise paste this line, which installs micromamba, and run this again" \
        "in a new terminal to fetch conda-forge's cuda-nvcc:" \
        "  bash <(curl -L https://micro.mamba.pm/install.sh)"
}

# Prints the name of the first program here that can make a conda environment.
find_conda() {
    local manager
    for manager in micromamba mamba conda; do
        if have "$manager"; then
            printf '%s\n' "$manager"
            return
        fi
    done
    return 1
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
    local manager
    [[ ! -f $1/.complete ]] || return 0
    manager=$(find_conda) || die "This needs ${*:2} from conda-forge. Paste this line, which installs micromamba," \
        "and run this again in a new terminal:" "  bash <(curl -L https://micro.mamba.pm/install.sh)"
    say "$manager will install ${*:2} in $1"
    "$manager" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2 </dev/null ||
        die "Could not install ${*:2}."
    touch "$1/.complete"
}

# copy_mended_headers FOLDER: RapidJSON 1.1 and dtl 1.20 each have an assignment that nothing uses and that a recent
# clang rejects, so it reads copies without them.
copy_mended_headers() {
    mkdir -p "$1"
    cp -r "$(pkg-config --variable=includedir RapidJSON)"/{rapidjson,dtl} "$1"
    sed -i 's/enableTrivial () const/enableTrivial ()/' "$1/dtl/Diff.hpp"
    sed -i '/operator=(const GenericStringRef& rhs) {.*}/d' "$1/rapidjson/document.h"
}

# Sets CUDA_TUTOR_NVCC, so that the build and the app use the same one.
require_nvcc() {
    if ! CUDA_TUTOR_NVCC=$(find_nvcc); then
        install_nvcc >&2 </dev/null || die "Could not install nvcc."
        CUDA_TUTOR_NVCC=$(find_nvcc) || die "A toolkit was installed, but it holds no working nvcc."
    fi
    export CUDA_TUTOR_NVCC
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1 first_time=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]]; then
        # Headers take most of the time of a build or of clang-tidy, so each target is one file that includes its
        # sources. gcc takes those for headers, in which an anonymous namespace would be a mistake.
        first_time=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "-DCMAKE_CXX_FLAGS=${CXXFLAGS:-} -Wno-subobject-linkage")
        if have ninja; then first_time+=(-G Ninja); fi
    fi
    cmake -S "$root" -B "$folder" "${first_time[@]}" --log-level=WARNING "-DTUTOR_NVCC=$CUDA_TUTOR_NVCC" "$@" >&2 </dev/null
}

# build TARGET
build() {
    cmake --build "$root/build" --parallel "$jobs" --target "$1" >&2 </dev/null
}
