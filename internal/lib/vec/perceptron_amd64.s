#include "go_asm.h"
#include "textflag.h"

// WEIGH adds one case's eight units at DI, times the weights in Y8, to a sum.
#define WEIGH(offset, sum) \
	VMULPS offset(DI), Y8, Y9; \
	VADDPS Y9, sum, sum

// BIAS starts a case's 32 sums.
#define BIAS(a, b, c, d) \
	VMOVUPS (R11), a;   \
	VMOVUPS 32(R11), b; \
	VMOVUPS 64(R11), c; \
	VMOVUPS 96(R11), d

// PICK adds the row that an input picks among those at R14, of which there are
// DX, and fetches the row of the input that is R13 bytes on.
#define PICK(input, a, b, c, d) \
	VCVTTSS2SIQ (input)(R13*1), AX; \
	IMULQ       R9, AX;             \
	PREFETCHT0  (R14)(AX*1);        \
	PREFETCHT0  64(R14)(AX*1);      \
	VCVTTSS2SIQ (input), AX;        \
	CMPQ        AX, DX;             \
	JAE         beyond;             \
	IMULQ       R9, AX;             \
	VADDPS      (R14)(AX*1), a, a;   \
	VADDPS      32(R14)(AX*1), b, b; \
	VADDPS      64(R14)(AX*1), c, c; \
	VADDPS      96(R14)(AX*1), d, d

// SCALE adds the row at R14, times an input.
#define SCALE(input, a, b, c, d) \
	VBROADCASTSS (input), Y8;     \
	VMULPS       (R14), Y8, Y9;   \
	VADDPS       Y9, a, a;        \
	VMULPS       32(R14), Y8, Y9; \
	VADDPS       Y9, b, b;        \
	VMULPS       64(R14), Y8, Y9; \
	VADDPS       Y9, c, c;        \
	VMULPS       96(R14), Y8, Y9; \
	VADDPS       Y9, d, d

// KEEP rectifies eight sums, and stores them in hidden.
#define KEEP(sum, offset) \
	VMAXPS  Y10, sum, sum; \
	VMOVUPS sum, offset(DI)

// TERM takes the series in Y3 one term further, at the fraction in Y1.
#define TERM(constant) \
	VMULPS Y1, Y3, Y3; \
	VADDPS constant, Y3, Y3

// func groupAVX2(p *Perceptron, inputs, hidden, chances []float32, stride int) bool
// plainGroup says what it computes. hidden holds eight units of each case in
// turn, then the next eight.
TEXT ·groupAVX2(SB), NOSPLIT, $0-89
	MOVQ   p+0(FP), R8
	MOVQ   Perceptron_Width(R8), R9
	SHLQ   $2, R9                   // bytes in a row
	VXORPS Y10, Y10, Y10
	XORQ   R10, R10                 // bytes into a row

	// Rows are fetched four groups ahead, R13 bytes of inputs on, if there are that many.
	MOVQ    (Perceptron_Slots+8)(R8), R13
	IMUL3Q  $(5*const_Group), R13, AX
	IMULQ   $(4*const_Group), R13
	CMPQ    AX, inputs_len+16(FP)
	CMOVQGT R10, R13
	SHLQ    $2, R13

stripe:
	MOVQ inputs_base+8(FP), SI
	MOVQ hidden_base+32(FP), DI
	LEAQ (DI)(R10*8), DI
	MOVQ Perceptron_Rows(R8), R11
	ADDQ R10, R11
	MOVQ $(const_Group/2), R12

	// Two cases share each turn, with their inputs at SI and R15.
pair:
	BIAS(Y0, Y1, Y2, Y3)
	BIAS(Y4, Y5, Y6, Y7)
	MOVQ Perceptron_Slots(R8), BX
	MOVQ (Perceptron_Slots+8)(R8), CX
	LEAQ (SI)(CX*4), R15

slot:
	MOVQ  Slot_First(BX), R14
	IMULQ R9, R14
	ADDQ  R11, R14
	MOVQ  Slot_Levels(BX), DX
	TESTQ DX, DX
	JZ    number
	PICK(SI, Y0, Y1, Y2, Y3)
	PICK(R15, Y4, Y5, Y6, Y7)

added:
	ADDQ    $4, SI
	ADDQ    $4, R15
	ADDQ    $Slot__size, BX
	DECQ    CX
	JNZ     slot
	KEEP(Y0, 0)
	KEEP(Y1, 256)
	KEEP(Y2, 512)
	KEEP(Y3, 768)
	KEEP(Y4, 32)
	KEEP(Y5, 288)
	KEEP(Y6, 544)
	KEEP(Y7, 800)
	MOVQ    R15, SI
	ADDQ    $64, DI
	DECQ    R12
	JNZ     pair
	ADDQ    $(4*const_Stripe), R10
	CMPQ    R10, R9
	JB      stripe

	// Each label's logits, with a case in each lane. Y15 keeps the greatest.
	MOVQ     Perceptron_Out(R8), SI
	MOVQ     Perceptron_Bias(R8), BX
	MOVQ     (Perceptron_Bias+8)(R8), R12
	MOVQ     chances_base+56(FP), R11
	MOVQ     stride+80(FP), R10
	SHLQ     $2, R10
	VPCMPEQD Y15, Y15, Y15
	VPSLLD   $23, Y15, Y15                // minus infinity
	MOVQ     R11, DX
	MOVQ     R12, CX

label:
	MOVQ   hidden_base+32(FP), DI
	LEAQ   (SI)(R9*1), AX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

units:
	VMOVUPS (SI), Y8
	WEIGH(0, Y0)
	WEIGH(32, Y1)
	WEIGH(64, Y2)
	WEIGH(96, Y3)
	WEIGH(128, Y4)
	WEIGH(160, Y5)
	WEIGH(192, Y6)
	WEIGH(224, Y7)
	ADDQ    $256, DI
	ADDQ    $32, SI
	CMPQ    SI, AX
	JB      units

	VHADDPS      Y1, Y0, Y0
	VHADDPS      Y3, Y2, Y2
	VHADDPS      Y5, Y4, Y4
	VHADDPS      Y7, Y6, Y6
	VHADDPS      Y2, Y0, Y0
	VHADDPS      Y6, Y4, Y4
	VPERM2F128   $0x20, Y4, Y0, Y1
	VPERM2F128   $0x31, Y4, Y0, Y2
	VADDPS       Y2, Y1, Y0
	VBROADCASTSS (BX), Y1
	VADDPS       Y1, Y0, Y0
	VMAXPS       Y0, Y15, Y15
	VMOVUPS      Y0, (DX)
	ADDQ         $4, BX
	ADDQ         R10, DX
	DECQ         CX
	JNZ          label

	// Their exponentials. Y0 keeps the total.
	VBROADCASTSS ·expConstants+0(SB), Y5
	VBROADCASTSS ·expConstants+4(SB), Y6
	VBROADCASTSS ·expConstants+8(SB), Y7
	VBROADCASTSS ·expConstants+12(SB), Y8
	VBROADCASTSS ·expConstants+16(SB), Y9
	VBROADCASTSS ·expConstants+20(SB), Y10
	VBROADCASTSS ·expConstants+24(SB), Y11
	VBROADCASTSS ·expConstants+28(SB), Y12
	VBROADCASTSS ·expConstants+32(SB), Y13
	VXORPS       Y0, Y0, Y0
	MOVQ         R11, DX
	MOVQ         R12, CX

raise:
	VMOVUPS (DX), Y1
	VSUBPS  Y15, Y1, Y1
	VMAXPS  Y5, Y1, Y1
	VMULPS  Y6, Y1, Y1
	VADDPS  Y7, Y1, Y2
	VSUBPS  Y7, Y2, Y3
	VSUBPS  Y3, Y1, Y1
	VMOVAPS Y8, Y3
	TERM(Y9)
	TERM(Y10)
	TERM(Y11)
	TERM(Y12)
	TERM(Y13)
	VPSLLD  $23, Y2, Y2
	VPADDD  Y2, Y3, Y3
	VADDPS  Y3, Y0, Y0
	VMOVUPS Y3, (DX)
	ADDQ    R10, DX
	DECQ    CX
	JNZ     raise

divide:
	VMOVUPS (R11), Y1
	VDIVPS  Y0, Y1, Y1
	VMOVUPS Y1, (R11)
	ADDQ    R10, R11
	DECQ    R12
	JNZ     divide
	VZEROUPPER
	MOVB    $1, ret+88(FP)
	RET

number:
	SCALE(SI, Y0, Y1, Y2, Y3)
	SCALE(R15, Y4, Y5, Y6, Y7)
	JMP added

beyond:
	VZEROUPPER
	MOVB $0, ret+88(FP)
	RET
