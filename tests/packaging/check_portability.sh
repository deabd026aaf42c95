#!/usr/bin/env bash
# Stands in for the compilers that are not here: MSVC and Apple's clang.
set -u
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit 1

status=0
strict=(-fsyntax-only -Werror -Wall -Wextra -pedantic)
c=(-std=c11 -Wvla -Wconversion -Wno-sign-conversion -I. -Iruntime/include
    -DCELLAR_VERSION_TEXT='""')
# The system's folder comes last, for the headers of LZ4, xxHash and meshoptimizer.
headers=(-nostdlibinc -isystem /usr/x86_64-w64-mingw32/include -idirafter /usr/include)
mingw=(--target=x86_64-w64-mingw32 "${headers[@]}")
# MinGW's headers put __declspec where Microsoft's grammar has no room for it.
msvc=(--target=x86_64-pc-windows-msvc -fms-compatibility "${headers[@]}" '-D__declspec(x)=')
mapfile -t portable < <(find formats runtime -name '*.c' ! -path 'runtime/os/*' ! -path 'runtime/sim/*')

clang "${strict[@]}" "${c[@]}" "${msvc[@]}" "${portable[@]}" || status=1
clang "${strict[@]}" "${c[@]}" -D_DEFAULT_SOURCE runtime/os/posix*.c || status=1
clang "${strict[@]}" "${c[@]}" "${mingw[@]}" runtime/os/windows*.c || status=1
clang-tidy --quiet runtime/os/windows*.c -- "${c[@]}" "${mingw[@]}" || status=1
for standard in c99 c++11 c++20; do
    clang "${strict[@]}" "${msvc[@]}" -std="$standard" -x "${standard%%[0-9]*}" \
        runtime/include/cellar.h || status=1
done
exit "$status"
