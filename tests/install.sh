#!/bin/bash
# Installs dlvm in each supported way, from a clone of HEAD into a temporary folder, and runs its
# main job there. Usage: tests/install.sh [archive|git-install|git-dependency|packages|no-jit|docs]...
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
# Cargo would take what is built from the clone for builds of the working tree, so keep them apart.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$repository/target}")/install
export CARGO_TARGET_DIR
unset DLVM_PRELOAD
work=$(mktemp -d)
# Cargo keeps its own copies of a git source, under the last part of the URL.
source_name=dlvm-${work##*.}
checkout=$work/$source_name

delete_checkout() {
    rm -rf "$checkout" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$source_name"-*
}
trap 'delete_checkout; rm -rf "$work"' EXIT

check_out() {
    [ -d "$checkout" ] || git -c advice.detachedHead=false clone --quiet "$repository" "$checkout"
}

# Usage: expect PATTERN COMMAND...
expect() {
    local output
    output=$("${@:2}" 2>&1) && grep -Eq -- "$1" <<<"$output" && return
    printf 'expected /%s/ from: %s\n%s\n' "$1" "${*:2}" "$output" >&2
    return 1
}

# Usage: first_block LANGUAGE PAGE
first_block() {
    sed -n '/^```'"$1"'$/,/^```$/ { /^```$/ q; /^```/ !p }' "$repository/docs/$2"
}

# Usage: check_program DLVM PATTERN_OF_NATIVE_CALLS
check_program() {
    local dlvm=(env -i "PATH=/usr/bin:/bin" "HOME=$(mktemp -d -p "$work")" "$1")
    echo 'glNewList(1, GL_COMPILE); glRectf(0, 0, 1, 1); glRectf(-1, -1, 0, 0); glEndList();
          glCallList(1);' > squares.dl
    expect '2 before optimisation, 1 after' "${dlvm[@]}" run --stats squares.dl

    make --quiet -C "$repository/examples/gles-host" OUT="$work" "$work/scene-desktop"
    ./scene-desktop driver.ppm
    expect " $2 native" "${dlvm[@]}" exec --tier jit --stats -- ./scene-desktop dlvm.ppm
    cmp driver.ppm dlvm.ppm
    rm dlvm.ppm
}

# Usage: check_crate FOLDER MANIFEST_LINE...; runs the Rust guide's host as a project of its own.
check_crate() {
    cargo new --quiet --vcs none "$1"
    printf '%s\n' "${@:2}" >> "$1/Cargo.toml"
    cp "$repository/Cargo.lock" "$1"
    printf 'fn main() {\n%s\nprintln!("ran");\n}\n' "$(first_block rust embedding-rust.md)" > "$1/src/main.rs"
    expect '^ran$' cargo run --manifest-path "$1/Cargo.toml"
}

archive() {
    check_out
    local file prefix=$work/unpacked
    file=$(cd "$checkout" && cargo xtask dist)
    delete_checkout
    mkdir "$prefix"
    tar -xzf "$file" -C "$prefix" --strip-components=1
    check_program "$prefix/bin/dlvm" '[1-9][0-9,]*'

    expect '^\.TH dlvm-exec ' cat "$prefix"/share/man/man1/dlvm{,-exec}.1
    expect '^exec$' bash -c 'source "$0"; COMP_WORDS=(dlvm exe) COMP_CWORD=1
        _dlvm dlvm exe dlvm; echo "${COMPREPLY[@]}"' "$prefix/share/bash-completion/completions/dlvm"
    expect '^#compdef dlvm' cat "$prefix/share/zsh/site-functions/_dlvm"
    expect '^complete -c dlvm' cat "$prefix/share/fish/vendor_completions.d/dlvm.fish"
    expect LLVM cat "$prefix"/share/licenses/dlvm/{LICENSE-{MIT,APACHE},third-party/cranelift-codegen-0*/*}

    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    local shared static
    read -ra shared < <(pkg-config --cflags --libs dlvm)
    read -ra static < <(pkg-config --static --cflags --libs dlvm)
    first_block c embedding-c.md > guide.c
    cc guide.c -o shared "${shared[@]}"
    LD_LIBRARY_PATH=$prefix/lib ./shared | diff - <(first_block text embedding-c.md)
    cc guide.c -o static "${static[@]/#-ldlvm/-l:libdlvm.a}"
    ./static | diff - <(first_block text embedding-c.md)
    make --quiet -C "$repository/examples/gles-host" OUT="$work" "$work/scene-gles"
    expect '^sent draws: [1-9]' env "LD_LIBRARY_PATH=$prefix/lib" ./scene-gles gles.ppm
}

git-install() {
    check_out
    cargo install --locked --git "file://$checkout" --root "$work/installed" dlvm-cli
    delete_checkout
    check_program "$work/installed/bin/dlvm" '[1-9][0-9,]*'
}

git-dependency() {
    check_out
    check_crate from-git "dlvm.git = 'file://$checkout'"
}

# Builds a host from nothing but the packaged crates.
packages() {
    check_out
    # Cargo caches the packaged crates by this path and their version, so a reused one goes stale.
    local -x CARGO_TARGET_DIR=$work/packaging
    local crates=(dlvm{,-compiler,-vm,-jit,-gl,-script,-capi}) patches=() version crate
    (cd "$checkout" && cargo package --locked "${crates[@]/#/--package=}")
    version=$(cd "$checkout" && cargo pkgid dlvm)
    version=${version##*[@#]}
    delete_checkout
    for crate in "${crates[@]}"; do
        tar -xzf "$CARGO_TARGET_DIR/package/$crate-$version.crate"
        expect 'Permission is hereby granted' cat "$crate-$version"/LICENSE-{MIT,APACHE}
        patches+=("$crate.path = '../$crate-$version'")
    done
    check_crate from-packages "dlvm = '$version'" '[patch.crates-io]' "${patches[@]}"
}

no-jit() {
    check_out
    local without=(--locked --no-default-features) dependencies
    dependencies=$(cd "$checkout" && cargo tree "${without[@]}" --edges normal,build --prefix none)
    if grep cranelift-codegen <<<"$dependencies"; then return 1; fi
    cargo install --debug "${without[@]}" --path "$checkout/cli" --root "$work/without-jit"
    delete_checkout
    check_program "$work/without-jit/bin/dlvm" 0
}

docs() {
    check_out
    (cd "$checkout" && RUSTDOCFLAGS='-D warnings' cargo doc --locked --workspace --no-deps)
}

cd "$work"
[ $# -gt 0 ] || set -- archive git-install git-dependency packages no-jit docs
for step in "$@"; do
    echo "== $step"
    "$step"
done
echo "passed: $*"
