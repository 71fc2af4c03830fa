#!/bin/sh
# Writes the .meta files that the package lacks. Unity passes over a file or a folder without one in
# a package from git or a tarball. It never looks into a folder whose name ends in ~.
set -eu
cd "$(dirname "$0")/.."

find . -mindepth 1 \( -name '*~' -o -name '.*' \) -prune -o ! -name '*.meta' -print |
    while read -r path; do
        [ ! -e "$path.meta" ] || continue
        case $path in
        *.cs) importer=MonoImporter ;;
        *.asmdef) importer=AssemblyDefinitionImporter ;;
        ./package.json) importer=PackageManifestImporter ;;
        *.md) importer=TextScriptImporter ;;
        *) importer=DefaultImporter ;;
        esac
        {
            echo 'fileFormatVersion: 2'
            echo "guid: $(echo "org.camber.client $path" | md5sum | cut -c 1-32)"
            [ ! -d "$path" ] || echo 'folderAsset: yes'
            echo "$importer:"
            echo '  externalObjects: {}'
        } >"$path.meta"
    done
