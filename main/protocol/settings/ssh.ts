import * as z from "zod";

/** Nothing that ssh could take for an option, or a ProxyCommand's shell for syntax. */
const SSH_WORD = /^[\p{L}\d_:][\p{L}\d_.:@+%/-]*$/u;

const word = (what: string) =>
  z.string().regex(SSH_WORD, `${what} takes letters, digits and _ . : @ + % / - only, and cannot start with a dash`);

export const sshHostName = word("A host's name");

export const sshHostSettings = z.object({
  host: word("An address")
    .optional()
    .meta({ title: "Address", description: "A host name, an IP address or an alias from ~/.ssh/config" }),
  username: word("A user name").optional().meta({ title: "User" }),
  port: z.int("A port is a number from 1 to 65535").min(1).max(65535).optional().meta({ title: "Port" }),
  keyPath: z
    .string()
    .regex(/^(~?\/|[a-z]:[\\/])[^"\p{Cc}]+$/iu, "A key's path starts with / or ~/")
    .optional()
    .meta({ title: "Key file" }),
  description: z
    .string()
    .optional()
    .meta({ title: "Description", description: "Tells the model what the host is for" }),
});

export const sshSettings = {
  ssh: z.object({ hosts: z.record(sshHostName, sshHostSettings).default({}) }).prefault({}),
};

export type SshHostSettings = z.infer<typeof sshHostSettings>;
