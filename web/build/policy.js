/**
 * The script that gives a page its Content-Security-Policy. It must come before all that the page loads.
 *
 * A plain <meta> would not do. In a sandboxed frame WebKit matches `'self'` with nothing, so the policy has
 * to name the site's origin as well, and that is known only once the page is open.
 */
export function policyScript(policy) {
  const content = `${JSON.stringify(policy)}.replaceAll("'self'","'self' "+location.origin)`;
  const meta = `{httpEquiv:"Content-Security-Policy",content:${content}}`;
  return `document.head.append(Object.assign(document.createElement("meta"),${meta}))`;
}
