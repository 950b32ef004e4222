/* Includes the user's port header. A compiler looks beside this file first, so it has a folder to
 * itself: no header of ours can then stand in for one that is called port.h or platform.h. */
#ifdef LPQC_PORT_HEADER
#include LPQC_PORT_HEADER
#endif
