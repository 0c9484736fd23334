appId: app.belay.desktop
productName: Belay
copyright: The Belay authors
artifactName: belay-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources/icons
publish: null

# Every native part is prebuilt against Node-API, so it fits Electron as it is.
npmRebuild: false
# Native parts and workers must be real files, and Belay switches Electron's archive support off (scripts/bundle.mjs).
asar: false
electronLanguages: [en-US, en]
files:
  - dist
  - LICENSE
  - "!**/*.{map,pdb}"
  - "!node_modules/node-addon-api"
  - "!node_modules/node-pty/{build,deps,scripts,src,third_party,typings}"
  - "!node_modules/node-pty/lib/*.test.js"
  - "!node_modules/node-pty/prebuilds/!(${platform}-${arch})"
extraResources: [README.md]
afterPack: scripts/check-package.mjs

electronFuses:
  # The `belay` command, the JavaScript kernel and the clean-up after a crash all run this binary as Node.
  runAsNode: true
  # Switching this off would also drop NODE_EXTRA_CA_CERTS, which company proxies need.
  enableNodeOptionsEnvironmentVariable: true
  # The tests drive the very binary that ships. It allows nothing that runAsNode does not.
  enableNodeCliInspectArguments: true
  grantFileProtocolExtraPrivileges: false
  # Belay has no cookies, and this would ask for the keychain at every start.
  enableCookieEncryption: false
  # Changing a fuse breaks the signature without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb, tar.gz]
  # `belay` is the command.
  executableName: belay-desktop
  syncDesktopName: true
  icon: sizes
  category: Development
  synopsis: Desktop coding agent
  maintainer: The Belay authors
  extraFiles: [{ from: resources/packaging/belay, to: belay }]
# The default would switch Chromium's sandbox off in the AppImage's menu entry.
appImage:
  executableArgs: []
deb:
  depends: [libgtk-3-0 | libgtk-3-0t64, libnss3, libasound2 | libasound2t64, libgbm1, libnotify4, xdg-utils]
  recommends: [git]
  afterInstall: resources/packaging/postinst
  afterRemove: resources/packaging/postrm
extraMetadata:
  # Wayland's portal grants a global shortcut only to a reverse-DNS name that an installed .desktop file has.
  desktopName: app.belay.Belay.desktop
  # A deb must name a home page.
  homepage: file:///opt/Belay/resources/README.md

mac:
  target: [dmg]
  icon: icon.icns
  category: public.app-category.developer-tools
  extraResources: [{ from: resources/packaging/belay, to: bin/belay }]
  extendInfo:
    # Lets a folder be dropped on the Dock icon.
    CFBundleDocumentTypes:
      - { CFBundleTypeName: Folder, CFBundleTypeRole: Editor, LSHandlerRank: None, LSItemContentTypes: [public.folder] }

win:
  target: [nsis]
  icon: icon.ico
  extraFiles: [{ from: resources/packaging/belay.cmd, to: bin/belay.cmd }]
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
