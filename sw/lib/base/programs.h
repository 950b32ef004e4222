/* Whether a build has a back end with programs. Without one, the code that runs them is left out.
 */
#ifndef LPQC_BASE_PROGRAMS_H
#define LPQC_BASE_PROGRAMS_H

#ifdef LPQC_ENGINE
#define MAY_HAVE_PROGRAMS 1
#else
#define MAY_HAVE_PROGRAMS 0
#endif

#endif
