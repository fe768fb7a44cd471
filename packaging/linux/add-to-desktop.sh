#!/bin/sh
# Puts srm-gui in this user's application menu, and makes it open .srm files. Needs no administrator.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"

cat "$here/_internal/srm_gui/resources/icon.svg" > "$data/icons/hicolor/scalable/apps/srm-gui.svg"
program=$(printf '%s' "$here/srm-gui" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
cat > "$data/applications/srm-gui.desktop" <<END
[Desktop Entry]
Type=Application
Name=srm-gui
Comment=How complex should my model be, and how sure can I be?
Exec="$program" %f
Icon=srm-gui
Categories=Science;DataVisualization;
MimeType=application/x-srm-project;
END
cat > "$data/mime/packages/srm-gui.xml" <<END
<?xml version="1.0"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-srm-project">
    <comment>srm-gui project</comment>
    <icon name="srm-gui"/>
    <glob pattern="*.srm"/>
  </mime-type>
</mime-info>
END

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime" 2>/dev/null; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "srm-gui is in your application menu. Run this again if you move its folder."
