#!/usr/bin/env bash
# Unpacks Godot and its libraries from Debian's unstable suite into the given folder, where `godot` then starts it.
# Nothing is installed on the system: apt has its own lists there, and only downloads.
set -euo pipefail
folder=$(realpath -m "$1")
[ ! -x "$folder/godot" ] || exit 0

mkdir -p "$folder"/{lists/partial,archives/partial,root,none}
: >"$folder/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian unstable main" \
    >"$folder/sources.list"
apt=(apt-get -qq -y --no-install-recommends
    -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts="$folder/none"
    -o Dir::State::Lists="$folder/lists" -o Dir::State::Status="$folder/status"
    -o Dir::Cache="$folder" -o Dir::Cache::Archives="$folder/archives" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
# Mesa and the X libraries are for a window; they must match Godot's C library.
"${apt[@]}" --download-only install godot libgl1 libgl1-mesa-dri libglx-mesa0 \
    libx11-6 libxcursor1 libxext6 libxi6 libxinerama1 libxrandr2 libxrender1 libxkbcommon0
for package in "$folder"/archives/*.deb; do
    dpkg -x "$package" "$folder/root"
done
rm -rf "$folder"/{lists,archives}

libraries=$folder/root/usr/lib/$(uname -m)-linux-gnu
loaders=("$libraries"/ld-linux*.so.*)
cat >"$folder/godot" <<END
#!/bin/sh
export LIBGL_DRIVERS_PATH="$libraries/dri"
exec "${loaders[0]}" --library-path "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot" "\$@"
END
chmod +x "$folder/godot"
