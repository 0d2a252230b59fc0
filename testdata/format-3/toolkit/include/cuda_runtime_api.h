/* A miniature: only the line that states the release. */
#define CUDART_VERSION 12080
