/* A miniature of the header that wraps the host's own versions of device functions. */
#define __func__(signature) inline signature
