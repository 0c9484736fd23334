export function baseName(path: string): string {
  const separator = window.belay.platform === "win32" ? /[\\/]/ : "/";
  return path.split(separator).findLast(Boolean) ?? path;
}
