# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, and says what.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}

need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_rust() {
    local wanted present
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    present=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) || true
    printf '%s\n' "$wanted" "${present:-0}" | sort --version-sort --check=quiet && return 0
    echo "Installing: Rust $wanted, with rustup" >&2
    if ! command -v rustup >/dev/null; then
        need_packages curl ca-certificates
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none >&2
    fi
    rustup toolchain install "$wanted" >&2
    export RUSTUP_TOOLCHAIN=$wanted
}

need_toolchain() {
    need_packages build-essential mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libxrandr2 zenity
    need_rust
}

# Builds the program, and names it in $glisten.
build() {
    need_toolchain
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
    # shellcheck disable=SC2034
    glisten=$target/release/glisten
}

# Lets Cargo build for another platform, given the flags in $std_flags. Where rustup cannot fetch that platform's
# standard library, it is built from conda-forge's copy of its source.
need_standard_library() {
    std_flags=()
    rustup target add "$1" >/dev/null 2>&1 && return 0
    local home=$target/rust-source
    if [[ ! -d $home ]]; then
        echo "Installing: the source of Rust's standard library, into $home" >&2
        micromamba create --quiet --yes --no-deps --prefix "$home" --channel conda-forge "rust-src=$(rustc --version | cut -d ' ' -f 2)"
    fi
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$home/lib/rustlib/src/rust/library
    # shellcheck disable=SC2034
    std_flags=(-Zbuild-std)
}

# Puts a Python with these requirements first on the PATH.
need_python() {
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
    [[ -d $target/python ]] || python3 -m venv "$target/python"
    PATH=$target/python/bin:$PATH
    pip install --quiet --disable-pip-version-check "$@"
}

need_node() {
    command -v npm >/dev/null || need_packages nodejs npm
    npm --prefix "$root/tests/clients" ci --silent
    PATH=$root/tests/clients/node_modules/.bin:$PATH
}

# Names, in $BLENDER_PYTHON, a Python that has Blender as a module. The first Blender with dispersion needs Python 3.13.
need_blender() {
    local home=$target/blender
    export BLENDER_PYTHON=$home/bin/python
    if [[ ! -d $home ]]; then
        echo "Installing: Python 3.13 from conda-forge, and Blender, into $home" >&2
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge python=3.13 pip
    fi
    "$BLENDER_PYTHON" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore 'bpy==5.3.*'
}

# Puts Godot 4 and an HLSL compiler first on the PATH. Debian 12's own are too old, so those of a later Debian are
# unpacked under target/ and started through their own C library. The system's packages and drivers stay as they are.
need_engine_tools() {
    need_packages debian-archive-keyring xvfb xauth libgl1 libgl1-mesa-dri libgbm1 libvulkan1 mesa-vulkan-drivers
    local home=$target/engine-tools programs=(godot vkd3d-compiler)
    command -v apt-get >/dev/null || return 0
    PATH=$home/bin:$PATH
    [[ ! -d $home/bin ]] || return 0
    echo "Installing: ${programs[*]} from Debian 14, into $home" >&2

    local mirror apt=$home/apt
    mirror=${DEBIAN_MIRROR:-$(apt-get update --print-uris | sed -n "\|/debian/dists/|{s|^'\(.*/debian\)/dists/.*|\1|p;q}")}
    mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$home/starters"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?set it to a Debian mirror} forky main" >"$apt/sources.list"
    # Counting this one as installed leaves out a second Mesa and LLVM.
    printf 'Package: libgbm1\nStatus: install ok installed\nVersion: 999\nArchitecture: %s\n' "$(dpkg --print-architecture)" >"$apt/status"
    local options=(-qq -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::Etc::sourcelist=$apt/sources.list" -o Dir::Etc::sourceparts=-)
    apt-get "${options[@]}" update >&2
    apt-get "${options[@]}" install --download-only --no-install-recommends "${programs[@]}" >&2
    printf '%s\0' "$apt"/archives/*.deb | xargs -0 -I{} dpkg-deb --extract {} "$home"
    rm -r "$apt"

    local program loader
    loader=$(echo "$home"/usr/lib/*-linux-gnu/ld-linux*.so.?)
    for program in "${programs[@]}"; do
        printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
            "$loader" "${loader%/*}:${loader%/*}/pulseaudio" "$home/usr/bin/$program" >"$home/starters/$program"
    done
    chmod +x "$home"/starters/*
    mv "$home/starters" "$home/bin"
}

# The programs that tests/clients opens our files with.
need_clients() {
    need_packages astcenc chromium mono-mcs zstd
    need_engine_tools
    need_python OpenImageIO
    need_node
}
