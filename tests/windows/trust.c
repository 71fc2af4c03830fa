/* Adds the certificate on standard input, as DER, to the roots that this Windows trusts. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    BYTE bytes[4096];
    DWORD size = (DWORD)fread(bytes, 1, sizeof bytes, stdin);
    HCERTSTORE roots =
        CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, L"Root");
    return !(roots &&
             CertAddEncodedCertificateToStore(roots, X509_ASN_ENCODING, bytes, size,
                                              CERT_STORE_ADD_ALWAYS, NULL) &&
             CertCloseStore(roots, 0));
}
