@echo off
rem Puts srm-gui in this user's Start menu, and makes it open .srm files. Needs no administrator.
set "SRM_PROGRAM=%~dp0srm-gui.exe"
reg add HKCU\Software\Classes\.srm /ve /d srm-gui.project /f
reg add HKCU\Software\Classes\srm-gui.project /ve /d "srm-gui project" /f
reg add HKCU\Software\Classes\srm-gui.project\DefaultIcon /ve /d "%SRM_PROGRAM%" /f
reg add HKCU\Software\Classes\srm-gui.project\shell\open\command /ve /d "\"%SRM_PROGRAM%\" \"%%1\"" /f
powershell -NoProfile -Command "$link = (New-Object -ComObject WScript.Shell).CreateShortcut([Environment]::GetFolderPath('Programs') + '\srm-gui.lnk'); $link.TargetPath = $env:SRM_PROGRAM; $link.Save()"
