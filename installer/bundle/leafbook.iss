; Installs for the current user alone, so it needs no administrator. windows.py defines Version, App and Icon.

[Setup]
AppId=Leafbook
AppName=Leafbook
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\Leafbook
DisableDirPage=yes
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\leafbookw.exe
UninstallDisplayName=Leafbook
WizardStyle=modern
SolidCompression=yes

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Leafbook"; Filename: "{app}\leafbookw.exe"
Name: "{autodesktop}\Leafbook"; Filename: "{app}\leafbookw.exe"; Tasks: desktopicon

[Registry]
Root: HKCU; Subkey: "Software\Classes\.leafbook"; ValueType: string; ValueData: "Leafbook.Project"; Flags: uninsdeletevalue uninsdeletekeyifempty
Root: HKCU; Subkey: "Software\Classes\Leafbook.Project"; ValueType: string; ValueData: "Leafbook project"; Flags: uninsdeletekey
Root: HKCU; Subkey: "Software\Classes\Leafbook.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\leafbookw.exe,0"
Root: HKCU; Subkey: "Software\Classes\Leafbook.Project\shell\open\command"; ValueType: string; ValueData: """{app}\leafbookw.exe"" ""%1"""

[Run]
Filename: "{app}\leafbookw.exe"; Description: "{cm:LaunchProgram,Leafbook}"; Flags: nowait postinstall skipifsilent
