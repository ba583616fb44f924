// The macros that a header suspends while it spells their names. Adding one changes no name and no
// hash. The macros of reserved_words.hpp are never spelled.
#pragma once

namespace wirespan::plugin {

// Autoconf, compilers and build systems.
inline constexpr const char* build_macros = R"(
  ANDROID APPLE EXPORT FREEBSD IMPORT INLINE IOS LINUX MACOS PACKAGE PACKED POSIX PROFILE RELEASE
  SOLARIS UNIX VERSION WINDOWS complex imaginary noreturn pixel vector
)";

// The C library's headers beyond the standard's, with terminals, curses and syslog.
inline constexpr const char* posix_macros = R"(
  ADD B0 B110 B115200 B1200 B134 B150 B1800 B19200 B200 B230400 B2400 B300 B38400 B460800 B4800
  B50 B57600 B600 B75 B921600 B9600 BS0 BS1 BSD COLS CR0 CR1 CR2 CR3 CREAD CS CS5 CS6 CS7 CS8 DS
  DT_BLK DT_CHR DT_DIR DT_FIFO DT_LNK DT_NULL DT_REG DT_SOCK DT_UNKNOWN EAX EBP EBX ECHO ECX EDI
  EDX EIP ERR ES ESI ESP FF0 FF1 FORMERR FS GS HOST_NOT_FOUND HUGE HZ LINES LINK_MAX MAX MIN NBBY
  NETDB_INTERNAL NETDB_SUCCESS NGROUPS NL0 NL1 NODEV NOFILE NOGROUP NOTIMP NO_ADDRESS NO_RECOVERY
  NXDOMAIN OK PAGESIZE PAGE_SIZE PLOSS QUERY R10 R11 R12 R13 R14 R15 R8 R9 RAX RBP RBX RCX RDI RDX
  REFUSED RIP RSI RSP SERVFAIL SING SS STATUS TAB0 TAB1 TAB2 TAB3 TLOSS TRY_AGAIN VMIN VT0 VT1
  VTIME columns d_fileno daylight ifa_broadaddr ifa_dstaddr ifr_addr ifr_flags ifr_mtu ifr_name
  lines major makedev minor s_addr timezone tzname
)";

// Windows. Of the macros that only add an A or a W to a name, these are the five that libprotobuf
// suspends: under the others a header works as it is, and so does the code that uses it.
inline constexpr const char* windows_macros = R"(
  ABORTDOC ANSI_CHARSET ANYSIZE_ARRAY BLACKNESS BLACK_BRUSH CMYK CONNECT_INTERACTIVE CREATE_ALWAYS
  CREATE_NEW CREATE_SUSPENDED CompareString DEFAULT_CHARSET DEFAULT_PITCH DEFAULT_QUALITY
  DOUBLE_CLICK DRAFT_QUALITY DT_BOTTOM DT_CENTER DT_LEFT DT_RIGHT DT_TOP ENDDOC EVENPARITY
  EXTERN_C FAILED FIXED_PITCH FOCUS_EVENT FORCEINLINE GetClassName GetCurrentTime GetMessage
  GetObject HALFTONE IDCANCEL IDLE_PRIORITY_CLASS IDNO IDOK IDYES INPUT_HARDWARE INPUT_KEYBOARD
  INPUT_MOUSE INVALID_HANDLE_VALUE INVALID_SOCKET MARKPARITY MAXBYTE MAXDWORD MAXIMUM_ALLOWED
  MAXINT MAXLONG MAXWORD MAX_PATH MENU_EVENT MININT MINLONG MOUSE_EVENT MOUSE_MOVED MOUSE_WHEELED
  NEWFRAME NOPARITY ODDPARITY ONESTOPBIT OPEN_ALWAYS OPEN_EXISTING PLANES PROOF_QUALITY
  READ_CONTROL REASON_HWINSTALL REASON_OTHER REASON_SERVICEHANG REASON_SWINSTALL REASON_UNKNOWN
  REASON_UNSTABLE RGB SOCKET_ERROR SPACEPARITY STARTDOC STILL_ACTIVE SUCCEEDED TECHNOLOGY
  TRUNCATE_EXISTING TWOSTOPBITS UNALIGNED VARIABLE_PITCH WHITENESS WHITE_BRUSH WINDING WRITE_DAC
  WRITE_OWNER Yield exception_code exception_info max min
)";

// macOS and iOS, and Objective-C.
inline constexpr const char* apple_macros = R"(
  ABS NO Nil PRAGMA_ONCE TYPE_BOOL TYPE_EXTENDED TYPE_LONGDOUBLE_IS_DOUBLE TYPE_LONGLONG YES check
  nil require verify
)";

// X11.
inline constexpr const char* x11_macros = R"(
  Above AllPlanes AllTemporary AllValues AllocAll AllocNone AllowExposures AlreadyGrabbed Always
  AnyButton AnyKey AnyModifier AnyPropertyType ArcChord ArcPieSlice AsyncBoth AsyncKeyboard
  AsyncPointer AutoRepeatModeDefault AutoRepeatModeOff AutoRepeatModeOn BadAccess BadAlloc BadAtom
  BadColor BadCursor BadDrawable BadFont BadGC BadIDChoice BadImplementation BadLength BadMatch
  BadName BadPixmap BadRequest BadValue BadWindow Below Bool BottomIf Button1 Button1Mask
  Button1MotionMask Button2 Button2Mask Button2MotionMask Button3 Button3Mask Button3MotionMask
  Button4 Button4Mask Button4MotionMask Button5 Button5Mask Button5MotionMask ButtonMotionMask
  ButtonPress ButtonPressMask ButtonRelease ButtonReleaseMask COUNT CapButt CapNotLast
  CapProjecting CapRound CenterGravity CirculateNotify CirculateRequest ClientMessage
  ClipByChildren ColormapChangeMask ColormapInstalled ColormapNotify ColormapUninstalled Complex
  ConfigureNotify ConfigureRequest ControlMapIndex ControlMask Convex CoordModeOrigin
  CoordModePrevious CopyFromParent CreateNotify CurrentTime CursorShape DIRECTION DefaultBlanking
  DefaultExposures DestroyAll DestroyNotify DirectColor DisableAccess DisableScreenInterval
  DisableScreenSaver DoBlue DoGreen DoRed DontAllowExposures DontPreferBlanking EastGravity
  EnableAccess EnterNotify EnterWindowMask EvenOddRule Expose ExposureMask False FamilyChaos
  FamilyDECnet FamilyInternet FamilyInternet6 FamilyServerInterpreted FillOpaqueStippled FillSolid
  FillStippled FillTiled FirstExtensionError FocusChangeMask FocusIn FocusOut FontChange
  FontLeftToRight FontRightToLeft ForgetGravity GenericEvent GrabFrozen GrabInvalidTime
  GrabModeAsync GrabModeSync GrabNotViewable GrabSuccess GraphicsExpose GravityNotify GrayScale
  HostDelete HostInsert IconicState InactiveState IncludeInferiors InputFocus InputOnly
  InputOutput IsUnmapped IsUnviewable IsViewable JoinBevel JoinMiter JoinRound KeyPress
  KeyPressMask KeyRelease KeyReleaseMask KeymapNotify KeymapStateMask LASTEvent LSBFirst
  LastExtensionError LeaveNotify LeaveWindowMask LedModeOff LedModeOn LineDoubleDash LineOnOffDash
  LineSolid LockMapIndex LockMask LowerHighest MSBFirst MapNotify MapRequest MappingBusy
  MappingFailed MappingKeyboard MappingModifier MappingNotify MappingPointer MappingSuccess
  MotionNotify NoEventMask NoExpose NoSymbol NoValue Nonconvex None NormalState NorthEastGravity
  NorthGravity NorthWestGravity NotUseful NotifyAncestor NotifyDetailNone NotifyGrab NotifyHint
  NotifyInferior NotifyNonlinear NotifyNonlinearVirtual NotifyNormal NotifyPointer
  NotifyPointerRoot NotifyUngrab NotifyVirtual NotifyWhileGrabbed Opposite OwnerGrabButtonMask
  ParentRelative PlaceOnBottom PlaceOnTop PointerMotionHintMask PointerMotionMask PointerRoot
  PointerWindow PreferBlanking PropModeAppend PropModePrepend PropModeReplace PropertyChangeMask
  PropertyDelete PropertyNewValue PropertyNotify PseudoColor QueuedAfterFlush QueuedAfterReading
  QueuedAlready RaiseLowest ReparentNotify ReplayKeyboard ReplayPointer ResizeRedirectMask
  ResizeRequest RetainPermanent RetainTemporary RevertToNone RevertToParent RevertToPointerRoot
  ScreenSaverActive ScreenSaverReset SelectionClear SelectionNotify SelectionRequest SetModeDelete
  SetModeInsert ShiftMapIndex ShiftMask SouthEastGravity SouthGravity SouthWestGravity StaticColor
  StaticGravity StaticGray Status StippleShape StructureNotifyMask SubstructureNotifyMask
  SubstructureRedirectMask Success SyncBoth SyncKeyboard SyncPointer TileShape TopIf True
  TrueColor UnmapGravity UnmapNotify Unsorted VisibilityChangeMask VisibilityFullyObscured
  VisibilityNotify VisibilityPartiallyObscured VisibilityUnobscured WestGravity WhenMapped
  WindingRule WithdrawnState XBufferOverflow XIMHighlight XIMHotKeyStateOFF XIMHotKeyStateON
  XIMInitialState XIMPreeditArea XIMPreeditCallbacks XIMPreeditDisable XIMPreeditEnable
  XIMPreeditNone XIMPreeditNothing XIMPreeditPosition XIMPreeditUnKnown XIMPreserveState
  XIMPrimary XIMReverse XIMSecondary XIMStatusArea XIMStatusCallbacks XIMStatusNone
  XIMStatusNothing XIMStringConversionBottomEdge XIMStringConversionBuffer XIMStringConversionChar
  XIMStringConversionConcealed XIMStringConversionLeftEdge XIMStringConversionLine
  XIMStringConversionRetrieval XIMStringConversionRightEdge XIMStringConversionSubstitution
  XIMStringConversionTopEdge XIMStringConversionWord XIMStringConversionWrapped XIMTertiary
  XIMUnderline XIMVisibleToBackword XIMVisibleToCenter XIMVisibleToForward XLookupBoth
  XLookupChars XLookupKeySym XLookupNone XNArea XNAreaNeeded XNBackground XNBackgroundPixmap
  XNBaseFontName XNClientWindow XNColormap XNContextualDrawing XNCursor XNDefaultString
  XNDestroyCallback XNDirectionalDependentDrawing XNFilterEvents XNFocusWindow XNFontInfo
  XNFontSet XNForeground XNGeometryCallback XNHotKey XNHotKeyState XNInputStyle XNLineSpace
  XNMissingCharSet XNOMAutomatic XNOrientation XNPreeditAttributes XNPreeditCaretCallback
  XNPreeditDoneCallback XNPreeditDrawCallback XNPreeditStartCallback XNPreeditState
  XNPreeditStateNotifyCallback XNQueryICValuesList XNQueryIMValuesList XNQueryInputStyle
  XNQueryOrientation XNR6PreeditCallback XNRequiredCharSet XNResetState XNResourceClass
  XNResourceName XNSeparatorofNestedList XNSpotLocation XNStatusAttributes XNStatusDoneCallback
  XNStatusDrawCallback XNStatusStartCallback XNStdColormap XNStringConversion
  XNStringConversionCallback XNVaNestedList XNVisiblePosition XYBitmap XYPixmap
  XlibSpecificationRelease YSorted YXBanded YXSorted ZPixmap
)";

// Qt.
inline constexpr const char* qt_macros = R"(
  METHOD SIGNAL SLOT emit foreach forever signals slots
)";

// Unreal Engine.
inline constexpr const char* unreal_macros = R"(
  ABSTRACT BIG_NUMBER DELTA DEPRECATED HALF_PI INDEX_NONE INV_PI KINDA_SMALL_NUMBER LIKELY PI
  RESTRICT SMALL_NUMBER TEXT TWO_PI UNLIKELY check checkf ensure verify verifyf
)";

// Arduino and the vendors' headers.
inline constexpr const char* embedded_macros = R"(
  ADC ANALOG BIN CAN CHANGE DAC DEC DEFAULT DISABLED DISPLAY DMA EULER EXTERNAL FALLING HEX HIGH
  I2C INPUT INPUT_PULLDOWN INPUT_PULLUP INTERNAL LOW OCT OUTPUT PWM RISING RTC SERIAL SPI UART USB
  abs bit degrees radians round word
)";

// The first words of families too large to list.
inline constexpr const char* macro_families = R"(
  AF_ AI_ BM_ BN_ BTN_ CF_ COLOR_ CTRL_ DLL_ DNS_ EAI_ EM_ ERROR_ EVENTLOG_ EVENT_ EV_ EXCEPTION_
  E_ FACILITY_ FD_ FILE_ F_ GENERIC_ GL_ HKEY_ ICMP_ IFF_ IMAGE_ INADDR_ IN_ IPC_ IPPROTO_ IPV6_
  IP_ KERN_ KEY_ LANG_ LOCALE_ LOCK_ LOG_ MAP_ MB_ MEM_ MOD_ MSG_ MS_ O_ PAGE_ PF_ PIPE_ PLATFORM_
  PRIO_ PROCESS_ PRODUCT_ PROT_ QT_ Q_ REG_ RLIMIT_ RPC_ SC_ SECURITY_ SERVICE_ SEVERITY_ SHUT_
  SOCK_ SOL_ SORT_ SO_ STATE_ STATUS_ SW_ S_ TARGET_ TCP_ THREAD_ TIME_ TOKEN_ UE_ VK_ WAIT_ WM_
  WS_ XK_
)";

}  // namespace wirespan::plugin
