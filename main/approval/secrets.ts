import { dirname } from "node:path";

const SECRET_NAMES = [
  /^\.env(rc)?([._-].*)?$/,
  /\.env$/,
  /^id_(rsa|dsa|ecdsa|ed25519)([._-].*)?$/,
  /^ssh_host_.*_key$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)$/,
  /^[._]netrc$/,
  /^\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg|dev\.vars)$/,
  /^\.?(credentials|secrets?)\.(json|ya?ml|toml|ini)$/,
  /^(client_secret|service[-_]?account).*\.json$/,
];

/** Templates and public halves, which are made to be shared. */
const SHAREABLE_NAME = /[._-](example|sample|template|dist|defaults)(\.\w+)?$|^(example|sample|template)\.|\.pub$/;

const SECRET_PLACES = [
  /\/\.(ssh|gnupg|aws|azure|password-store)(\/|$)/,
  /\/\.(kube\/config|docker\/config\.json|cargo\/credentials|gem\/credentials)$/,
  /\/\.config\/(gcloud(\/|$)|gh\/hosts\.yml$)/,
  /^(\/private)?\/etc\/g?shadow-?$/,
  /^\/proc\/.*\/environ$/,
];

const OWN_SECRETS = /^(secrets\.json|config\.yml|mcp\.json)/;

/** One spelling for comparing paths: macOS and Windows take any letter case for the same file. */
export function foldPath(path: string): string {
  return path.replaceAll("\\", "/").toLowerCase();
}

/** Whether a file is likely to hold keys or passwords. `home` is Belay's data folder; both are real paths. */
export function isSecretPath(path: string, home: string): boolean {
  const folded = foldPath(path);
  const name = folded.slice(folded.lastIndexOf("/") + 1);
  if (OWN_SECRETS.test(name) && foldPath(dirname(path)) === foldPath(home)) return true;
  const isSecret =
    SECRET_NAMES.some((secret) => secret.test(name)) || SECRET_PLACES.some((place) => place.test(folded));
  return isSecret && !SHAREABLE_NAME.test(name);
}
