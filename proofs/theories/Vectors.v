(** Vectors, matrices and quadratic forms in any dimension [d].

    A vector is a sequence of which only the first [d] entries are read. *)

From BanditCheck Require Export Sums.

Definition vector : Type := nat -> R.
Definition matrix : Type := nat -> nat -> R.

Definition dot (d : nat) (x y : vector) : R := sum d (fun i => x i * y i).
Definition norm (d : nat) (x : vector) : R := sqrt (dot d x x).
Definition difference (x y : vector) : vector := fun i => x i - y i.

(** The product M x. *)
Definition times (d : nat) (M : matrix) (x : vector) : vector := fun i => dot d (M i) x.

(** The number x' M y. *)
Definition form (d : nat) (M : matrix) (x y : vector) : R := dot d x (times d M y).

(** The norm that M induces. *)
Definition norm_in (d : nat) (M : matrix) (x : vector) : R := sqrt (form d M x x).

(** The sum of [c s] times [x s] over the first [t] rounds. *)
Definition combination (t : nat) (c : nat -> R) (x : nat -> vector) : vector :=
  fun i => sum t (fun s => c s * x s i).

(** The matrix M + c x x'. *)
Definition rank_one_update (M : matrix) (c : R) (x : vector) : matrix :=
  fun i j => M i j + c * x i * x j.

(** The vector [x, c], of dimension d + 1. *)
Definition extend (d : nat) (x : vector) (c : R) : vector :=
  fun i => if (i <? d)%nat then x i else c.

Definition symmetric (M : matrix) : Prop := forall i j, M i j = M j i.

(** V is symmetric and positive semi-definite, and V W = I. So V is positive definite. *)
Definition definite_with_inverse (d : nat) (V W : matrix) : Prop :=
  symmetric V /\ (forall x, 0 <= form d V x x) /\
  forall x i, (i < d)%nat -> times d V (times d W x) i = x i.

Lemma dot_comm d x y : dot d x y = dot d y x.
Proof. apply sum_ext. intros. ring. Qed.

Lemma dot_ext d a x y : (forall i, (i < d)%nat -> x i = y i) -> dot d a x = dot d a y.
Proof. intros H. apply sum_ext. intros. now rewrite H. Qed.

Lemma dot_linear d a x c y : dot d a (fun i => x i + c * y i) = dot d a x + c * dot d a y.
Proof. unfold dot. induction d; simpl; lra. Qed.

Lemma dot_scale d a c x : dot d a (fun i => c * x i) = c * dot d a x.
Proof. unfold dot. induction d; simpl; lra. Qed.

Lemma dot_difference d a x y : dot d a (difference x y) = dot d a x - dot d a y.
Proof. unfold dot, difference. induction d; simpl; lra. Qed.

Lemma dot_self d x : dot d x x = sum d (fun i => x i ^ 2).
Proof. apply sum_ext. intros. ring. Qed.

Lemma dot_self_nonneg d x : 0 <= dot d x x.
Proof. rewrite dot_self. apply sum_squares_nonneg. Qed.

Lemma dot_cauchy_schwarz d x y : Rabs (dot d x y) <= norm d x * norm d y.
Proof. unfold norm. rewrite !dot_self. apply sum_cauchy_schwarz. Qed.

Lemma dot_combination d a t c x :
  dot d a (combination t c x) = sum t (fun s => c s * dot d a (x s)).
Proof.
  unfold dot, combination. erewrite sum_ext by (intros; now rewrite <- sum_scale).
  rewrite sum_swap. apply sum_ext. intros. rewrite <- sum_scale. apply sum_ext. intros. ring.
Qed.

Lemma dot_extend d x a y b : dot (S d) (extend d x a) (extend d y b) = dot d x y + a * b.
Proof.
  unfold dot, extend. cbn [sum]. rewrite Nat.ltb_irrefl. f_equal.
  apply sum_ext. intros i H. now apply Nat.ltb_lt in H as ->.
Qed.

Lemma times_scalar d c x i :
  (i < d)%nat -> times d (fun i j => c * identity i j) x i = c * x i.
Proof.
  intros H. unfold times. rewrite dot_comm, dot_scale, dot_comm. f_equal.
  now apply sum_identity.
Qed.

Lemma times_update d M c x y :
  times d (rank_one_update M c x) y = fun i => times d M y i + c * dot d x y * x i.
Proof.
  extensionality i. unfold times, rank_one_update.
  rewrite dot_comm, dot_linear, !(dot_comm d y). ring.
Qed.

Lemma form_update d M c x a b :
  form d (rank_one_update M c x) a b = form d M a b + c * dot d a x * dot d b x.
Proof. unfold form. rewrite times_update, dot_linear, (dot_comm d b). ring. Qed.

Lemma symmetric_update M c x : symmetric M -> symmetric (rank_one_update M c x).
Proof. intros H i j. unfold rank_one_update. rewrite H. ring. Qed.

Lemma form_sym d M x y : symmetric M -> form d M x y = form d M y x.
Proof.
  intros H. unfold form, times, dot.
  erewrite sum_ext by (intros; now rewrite <- sum_scale).
  rewrite sum_swap. apply sum_ext. intros j _. rewrite <- sum_scale.
  apply sum_ext. intros i _. rewrite H. ring.
Qed.

Lemma form_linear d M a x c y :
  form d M a (fun i => x i + c * y i) = form d M a x + c * form d M a y.
Proof. unfold form. rewrite <- dot_linear. apply dot_ext. intros. apply dot_linear. Qed.

Lemma form_scale d M a c x : form d M a (fun i => c * x i) = c * form d M a x.
Proof. unfold form. rewrite <- dot_scale. apply dot_ext. intros. apply dot_scale. Qed.

Lemma form_difference d M a x y : form d M a (difference x y) = form d M a x - form d M a y.
Proof. unfold form. rewrite <- dot_difference. apply dot_ext. intros. apply dot_difference. Qed.

Section Definite.
  Context {d : nat} {V W : matrix} (HV : definite_with_inverse d V W).

  Lemma form_nonneg x : 0 <= form d V x x.
  Proof. apply HV. Qed.

  Lemma form_inverse a x : form d V a (times d W x) = dot d a x.
  Proof. apply dot_ext, HV. Qed.

  Lemma inverse_form x : form d W x x = form d V (times d W x) (times d W x).
  Proof. rewrite form_inverse. apply dot_comm. Qed.

  Lemma inverse_nonneg x : 0 <= form d W x x.
  Proof. rewrite inverse_form. apply form_nonneg. Qed.

  Lemma holder a x : Rabs (dot d a x) <= norm_in d V a * norm_in d W x.
  Proof.
    unfold norm_in. rewrite <- form_inverse, inverse_form, Rmult_comm.
    generalize (times d W x). intros b. apply discriminant; try apply form_nonneg.
    intros s. pose proof (form_nonneg (fun i => a i + s * b i)) as H.
    pose proof (proj1 HV) as Sym.
    rewrite form_linear, !(form_sym d V (fun i => a i + s * b i)), !form_linear,
      (form_sym d V b a) in H by easy.
    lra.
  Qed.
End Definite.

Lemma norm_in_bound d M x k :
  0 <= form d M x x -> 0 <= k -> form d M x x <= k * norm_in d M x -> norm_in d M x <= k.
Proof.
  unfold norm_in. intros H Hk L. pose proof (sqrt_sqrt _ H).
  pose proof (sqrt_pos (form d M x x)). nra.
Qed.
